/** What a line says about the outcome. Every step that drops lines asks here. */

/** A trouble word counts on its own or as part of a CONSTANT_NAME, but not inside a path or a package name. */
const word = (words: string): string => `(?<![a-z/\\\\.@-])(?:${words})(?![a-z/\\\\]|[._-][a-z])`;

const TROUBLE =
  'errors?|err|fatal|fail(?:s|ed|ing|ures?)?|panic(?:ked)?|exception|traceback|crit(?:ical)?|severe|emerg|' +
  'abort(?:ed|ing)?|crash(?:ed)?|killed|denied|refused|rejected|forbidden|unauthori[sz]ed|unreachable|' +
  'timed out|segfault|segmentation fault|core dumped|out of memory|deadlock|corrupt(?:ed)?|conflict|' +
  "not found|no such|not ok|cannot|can't|could not|couldn't|unable to|undefined reference|caused by|" +
  'no space left|disk full|no rule to make|multiple definition|build stopped|request timeout|unhealthy|invalid (?:read|write|free)|erreur|échec|échoué|fehler|fehlgeschlagen|erro|falha|falhou|fallo|falló|' +
  'errore|fout|mislukt|błąd|hata|chyba|virhe|hiba|lỗi|gagal|kesalahan';
const ERROR_WORDS = new RegExp(word(TROUBLE), 'i');
const ERROR_CODES =
  /[a-z](?:Error|Exception)\b|(?<![A-Za-z])(?:ERROR|ERR|FATAL|FAIL(?:ED|URE)?|PANIC|CRITICAL)(?![A-Za-z])|\bE(?:ACCES|PERM|NOENT|CONN[A-Z]+|TIMEDOUT|NOSPC|NOMEM|ADDRINUSE|PIPE|NOTFOUND)\b|\bSIG(?:SEGV|ABRT|KILL|BUS)\b|OOMKilled|BackOff\b|^E:? +\S|[eE]xited \([1-9]|^[EF]\d{4} \d|[✗✘✕✖×❌] /;
const ERROR_SCRIPTS =
  /错误|錯誤|失败|失敗|异常|異常|超时|逾時|致命|エラー|例外|오류|실패|에러|[Оо]шибк|ОШИБК|[Сс]бой|[Пп]омилк|[Σσ]φάλμα|خطأ|خطا|שגיאה|त्रुटि|ผิดพลาด/;
const WARNING = new RegExp(
  `${word('warn(?:ings?)?|deprecated|vulnerabilit(?:y|ies)|warnung|avertissement|aviso|advertencia')}|[a-z]{3}Warning\\b|警告|경고|предупрежд|⚠`,
  'i',
);

/** "0 errors" and "failed=0" report that nothing went wrong. */
const NONE =
  /\b(?:0|no) (?:errors?|fail(?:ed|ures?)|warnings?)\b|\b(?:errors?|fail(?:ed|ures?)?|unreachable)"?[=:] ?(?:0|null|false)\b/gi;

export function isErrorLine(line: string): boolean {
  if (ERROR_SCRIPTS.test(line)) return true;
  const hasWord = (text: string): boolean => ERROR_WORDS.test(text) || ERROR_CODES.test(text);
  return hasWord(line) && hasWord(line.replace(NONE, ''));
}

const TROUBLE_ANYWHERE = new RegExp(TROUBLE, 'i');
const CODES_ON_ANY_LINE = new RegExp(ERROR_CODES.source, 'm');

/** False only if no line of the text is an error line. */
export function mayHoldError(text: string): boolean {
  return TROUBLE_ANYWHERE.test(text) || CODES_ON_ANY_LINE.test(text) || ERROR_SCRIPTS.test(text);
}

export function isWarningLine(line: string): boolean {
  return WARNING.test(line) && WARNING.test(line.replace(NONE, ''));
}

const VERDICT =
  /\b\d+ (?:pass(?:ed|ing)?|fail(?:ed|ing)?|skipped|errors?|problems?|warnings?|tests?|examples|failures?)\b|\bTests? (?:run|result|Passed|run summary):|^[#ℹ] (?:tests|pass|fail|skip) +\d|\bBUILD (?:SUCCESS|FAIL)|\b(?:All tests passed|Some tests failed)\b|^(?:PASS|FAIL|OK|FAILED)$|^(?:Plan|Tests): \d|\bexit(?:ed with)? (?:code|status):? \d/;

/** A tally or a final outcome. */
export function isVerdictLine(line: string): boolean {
  return VERDICT.test(line);
}

const LOUD =
  /\b(?:ERROR|FATAL|FAIL(?:ED)?|ERR!)|\b(?:error|fatal|panic)(?:\[\w+\]| \w+\d)?: |^\s*[\w.]*(?:Error|Exception): /;

/** A line that reports an error, where `isErrorLine` also takes source and prose that only speak of one. */
export function isLoudError(line: string): boolean {
  return line.length < 500 && (LOUD.test(line) || ERROR_SCRIPTS.test(line));
}
