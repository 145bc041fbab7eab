/** Finds credentials by their look and their setting, to keep them out of what another conversation is handed. */

const MASK = '***';

const KEY_KINDS = 'api|access|secret|private|signing|encryption|license|account|master|ssh|auth|jwt|hmac';
/** The last word of a name that holds a credential. Plurals such as `max_tokens` count something, and are left alone. */
const SECRET_WORD = String.raw`(?:pass(?:word|wd|phrase)|(?:[_-]|store|key|(?<![\w.])(?=pass[=:]))pass|pwd|secret|token|credentials?|(?<!\/)auth|(?:${KEY_KINDS})[_-]?key|[_-]key(?:-data)?)`;
const NAME = String.raw`(?<![\w.-]|::)[\w.-]{0,60}?${SECRET_WORD}(?:_(?:\d+|base|prod|production|staging|dev))?`;
const ASSIGNED = String.raw`(?:\\?["'])?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:))`;
/** A quoted value may have lost its closing quote to a clip. */
const QUOTED = String.raw`"[^"\n]{0,500}[^"\n\\]|'[^'\n]{1,500}|\`[^\s\`]{1,500}(?=\`)`;
const VALUE = String.raw`(?:${QUOTED}|[^\s"'\`\\,;&|)}\]]{1,500})`;
const COOKIES = String.raw`[^\s"';=]{1,200}=[^\s"';]{1,2000}(?:; ?[^\s"';=]{1,200}=[^\s"';]{1,2000}){0,20}`;
/** In an environment variable the telling word can stand anywhere, unless the last one says that it is no credential. */
const VARIABLE = String.raw`(?<![\w.-])(?:[A-Z\d]{1,30}_){0,8}(?:[A-Z]{0,8}(?:PASSWORD|PASSWD|SECRET|TOKEN)|PAT|PASS|PW|API_KEY)(?:_[A-Z\d]{1,30}){0,4}(?<!_(?:FILE|PATH|DIR|URL|ID|NAME|TYPE|TTL|LIMIT|COUNT|LENGTH|SECONDS|ENABLED|REGION|ENDPOINT|EXPIRY|TEMPLATE|MIN|MAX))`;
/** The words that make a sentence out of what could be a passphrase. */
const FILLER = 'an?|the|it|is|are|be|must|should|not|no|and|or|to|in|of|for|with|from|that|this|my|your|here|new';
const PHRASE_WORD = String.raw`(?!(?:${FILLER})\b)[a-z]{3,20}`;

/** In each, the first group is the setting and the second the credential. */
const IN_SETTING = [
  new RegExp(String.raw`(\$\{${VARIABLE}:?[-=])([^}\n]{1,500})`, 'g'),
  /(passphrase ?= ?|passphrase: )(\w{1,30}(?: [\w!]{1,30}){2,23})(?=\r?$)/gim,
  new RegExp(String.raw`((?:password|secret)(?: ?= ?|: ))(${PHRASE_WORD}(?: ${PHRASE_WORD}){3,23})(?=\r?$)`, 'gim'),
  new RegExp(String.raw`(${VARIABLE}=)(${QUOTED}|[^\s"'\`\\;&|)]{1,500})`, 'g'),
  new RegExp(String.raw`(name: ["']?${VARIABLE}["']?\s(?:\n?.{0,200}? )?value: )(${VALUE})`, 'g'),
  new RegExp(String.raw`(${NAME}${ASSIGNED}(?:(?<![A-Z]=)[ \t]{1,40})?\\?)(${VALUE})`, 'gi'),
  new RegExp(String.raw`((?<!\S)--?[\w-]{0,40}?${SECRET_WORD} +)(?!-)(${VALUE})`, 'gi'),
  new RegExp(String.raw`(\b(?:set|setx|setenv)(?: -\w+)? \S{0,80}?${SECRET_WORD} +)(${VALUE})`, 'gi'),
  new RegExp(String.raw`(\b(?:password|identified by) )(?=["'])(${QUOTED})`, 'gi'),
  /(\blogin \S{1,100}\s+password |<(?:password|secret|token|apikey)>)([^\s<]{1,500})/gi,
  new RegExp(String.raw`(\becho (?:-n )?)(${VALUE})(?=["']? ?\|[^\n|]{1,200}--password-stdin)`, 'g'),
  new RegExp(String.raw`(\bgh secret set\b[^\n]{0,200}? (?:--body|-b) |--from-literal=[\w.-]{1,100}=)(${VALUE})`, 'g'),
  /((?:authorization["']?: ?["']?(?:\w+ (?=\S))?|\bbearer (?=\S{0,100}[\d_.=-])))([^\s"'`;,]{3,2000})/gi,
  new RegExp(String.raw`(\bcookie: ?)(${COOKIES})`, 'gi'),
  new RegExp(String.raw`(\bcurl\b[^\n]{0,200}? (?:-b|--cookie) ["']?)(${COOKIES})`, 'g'),
  /(\b[a-z][a-z+]{1,20}:\/\/[^\s:/@]{0,100}:)((?!\d+\/)[^\s"'?#]{1,200}(?=@)|[^\s/@\d][^\s/@]{0,200}(?=…))/g,
  /(\bhttps?:\/\/)([\w-]{20,200})(?=@)/g,
  /([?&](?:key|sig|signature|x-amz-signature|code)=)([^\s&"']{8,500})/gi,
  /((?<!\S)(?:-u|--user)(?<!\b(?:git|rsync|docker (?:run|exec))\b[^\n;&|]{0,100}(?<!\bcurl\b.{0,100})) ?["']?[^\s:"']{1,100}:)(?!\d+\b)([^\s"']{1,200})/g,
  /(\b(?:mysql\w*|mariadb\w*|mongo\w*|sshpass|(?:docker|podman|az|oc|cf) login)\b[^\n]{0,200}? -p ?)([^\s-]\S{0,200})/g,
  /(\bredis-cli\b[^\n]{0,200}? -a |\bsqlcmd\b[^\n]{0,200}? -P )(\S{1,200})/g,
];

const TOKEN_SHAPES = [
  String.raw`gh[pousr]_\w{8,}|github_pat_\w{8,}|glpat-[\w-]{8,}|npm_[A-Za-z\d]{20,}|pypi-[\w-]{20,}|hf_[A-Za-z\d]{20,}`,
  String.raw`sk-(?=[a-z-]*[A-Z\d])(?!\d+-[a-z]+\b)[\w-]{12,}|[sr]k_(?:live|test)_\w{8,}|whsec_\w{8,}|xox[abeprs]-[\w-]{8,}|SG\.[\w-]{16,}\.[\w-]{16,}`,
  String.raw`A[KS]IA[A-Z\d]{8,}|AIza[\w-]{16,}|ya29\.[\w-]{16,}|eyJ[\w-]{8,}(?:\.[\w-]+){0,2}`,
  String.raw`hooks\.slack\.com/services/[\w/]{8,}|hv[sb]\.[\w-]{16,}`,
  String.raw`(?:do[opr]_v1|shp(?:at|ss|ca)|gsk)_\w{20,}|(?:xapp-\d|GOCSPX|AGE-SECRET-KEY)-[\w-]{16,}|\d{8,10}:AA[\w-]{30,}`,
  String.raw`discord(?:app)?\.com/api/webhooks/[\w/-]{20,}`,
];
const WELL_KNOWN = new RegExp(String.raw`(?<![\w-])(?:${TOKEN_SHAPES.join('|')})`, 'g');
/** A key whose end was clipped off runs as far as its encoding does. */
const PRIVATE_KEY =
  /(?<=-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)(?:(?:(?!-----)[\s\S]){1,20000}(?=-----END )|(?:(?:\s|\\n|⏎)+[\w+/=]{16,}…?)+)/g;

/** A sentence is told only by its value, so that "the password is wrong" stays. */
const IN_SENTENCE = new RegExp(
  String.raw`(\b(?:pass(?:word|phrase|code)|secret|token|(?:api|access) key)(?: (?:for|of|on|to) [^\n]{1,40}?(?= is| was| to))?(?: (?:is|was|to)(?: now| still| set to)?:?)? \**)(${QUOTED}|[^\s"'\`*]{1,200}(?<![.,;:?)]))`,
  'gi',
);
/** A label, as prose, Markdown, a table or a call has it. Its value has to look like a password. */
const LABELLED =
  /(\b(?:\w{0,40}(?:password|passphrase|_token|api_?key)|(?:api|access|secret) key|pw)(?: for [\w .-]{1,40}| \([\w .-]{1,40}\))?(?:(?:["']\]|: str(?:ing)?)? \??= ["']?|\*{0,2}[:：]\*{0,2} ?\x60?| +\| +\x60?|["'], ?["']|\(["']|["'] value=["']))([^\s"'\x60*|]{6,200}(?<![.,;:)]))/gi;
/** A password after its account's name, in a sentence, a call or `.pgpass`, or after the word for it in another language. */
const OF_ACCOUNT =
  /(\b(?:log ?in|sign in) (?:with|as) [\w@.-]{1,60} ?[:/] ?|\bauth ?= ?\w{0,20}\(["'][^"'\n]{1,60}["'], ?["']|:(?:[56]432|\*):[\w*-]{1,60}:[\w-]{1,60}:|(?:密[码碼]|パスワード|비밀번호|пароль|senha|contraseña|passwort) ?[:：是] ?)([!#-&(-~]{6,200}(?<![.,;:)]))/gi;
const NAMED_AFTER = /()(?<![^\s"'`])([\w!@#$%^&*+.-]{6,200})(?=["'`]? is (?:the|my|our) (?:\w{1,20} )?password)/g;
/** Soon after one of these words, a value that holds no word is a credential whatever stands between. */
const NEARBY =
  /((?:pass(?:w|ph|code)|requirepass|pwd|psk|secret|token|cred(?:s\b|ential)|key\b)[\s\S]{0,40}?(?<![\w+/-]))(?=((?=[\w+/-]{0,60}\d)[\w+/-]{14,200}={0,2}))\2/gi;
const ASKS_FOR_CREDENTIAL = /\b(?:pass(?:word|phrase|code)|secret|token|key|credentials)\b[^\n]{0,120}\s*$/i;
/**
 * A name that ends its line, or that is followed only by the sign of a block, a long string or a continuation. The
 * name is looked for last, since few lines end so.
 */
const OPEN_NAME = new RegExp(
  String.raw`[:=](?=[ \t]{0,40}(?:![!\w]{1,20} )?([|>][-+\d]{0,2}|"""|'{3}|[\\(])?(?: {1,40}#.{0,200})?[ \t]{0,40}\r?\n)(?<=(${NAME})["']?[ \t]{0,40}.)`,
  'gi',
);
/** A line with none of these holds no setting and no such sentence, and they are far faster to look for. */
const CUES = [
  new RegExp(
    [
      String.raw`(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|credentials?|auth(?:orization)?|key(?:-data)?|cookie)(?:_\w{1,120})?(?:\\?["']?[ \t]{0,40}[:=>]|(?<!\spass|\sauth|(?<!api|access) key) |["']?\r?\n.{0,200} value:)`,
      String.raw`login \S{1,100}\s+password|identified by|bearer |signature=`,
    ].join('|'),
    'gi',
  ),
  /:\/\/[^\s/]{0,200}[:@]|\s-[abpuP]|--(?:user|password-stdin|from-literal)|[?&](?:sig|code)=|P(?:AT|W)[_=:]/g,
];

/** A variable, a placeholder, a switch or the sign of a block, where a credential would stand. */
const STAND_IN =
  /^(?:[$<{]|%(?:[({]|\w+%|\w\b)|(?:\*+|[|>][-+\d]*|[[#]|!!?[a-z]+|true|false|null|none|nil|undefined|required|optional|yes|no|on|off)$)/i;
/** Unquoted, these are code or the next word of a sentence. */
const CODE_OR_PROSE = new RegExp(
  String.raw`^!?\(|^[\w.?:]+(?:[([]|<[a-z]+(?:>|$))|^[a-z_]+(?:\??\.#?[a-z_]+\d?)+!?$|^(?:${FILLER}|await|string|str|int|number|bool(?:ean)?|flag|option|argument|parameter)\.?$`,
  'i',
);
/** These names are as common for what is no secret, so their value has to look like one. */
const VAGUE_NAME = /(?:(?<![\w-])(?:auth|token|pwd|credentials?)|(?<!\w-?)pass|[a-z]auth|put_token)\W*$/i;
/** Most keys only look something up, so one that is not named for a credential needs a value that looks random. */
const ANY_KEY = new RegExp(String.raw`(?<!${KEY_KINDS})[_-]key\W*$`, 'i');
const NO_CREDENTIAL =
  /(?:(?:cache|primary|foreign|sort|partition|public|idempotency|object)[_-]key|(?:page|continuation)_?token)\W*$/i;
const ALGORITHM = /^(?:base|sha|utf|md|argon|aes|pbkdf|[hre]s|rsa|ed|oauth|u?int|v)-?\d/i;

const unquoted = (value: string): string => value.replace(/^["'`]/, '');

const piecesOf = (value: string): string[] => value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];

/** Whether letters, their case and digits alternate more often than they do in names such as `ubuntu22` or `parseToken2`. */
function looksRandom(value: string): boolean {
  return value.split(/[^A-Za-z\d]+/).some((part) => {
    const { length: pieces } = piecesOf(part);
    const longestMean = /\d.*\d/.test(part) ? 4 : 2.4;
    return part.length >= 7 && pieces >= 4 && part.length / pieces < longestMean;
  });
}

/** Whether a value can be told for a password with little help from its setting. */
function looksSecret(value: string): boolean {
  if (/^[.~]?\/|:\/\//.test(value) || ALGORITHM.test(value)) return false;
  return looksRandom(value) || (/^(?=.*[a-z]{2})[^\s/#]\S{5,}$/i.test(value) && /\d|[!@#$%]\w/.test(value));
}

function isSecret(setting: string, value: string): boolean {
  const secret = unquoted(value);
  // A shell expands nothing in single quotes.
  if (STAND_IN.test(secret) && !/^'\$(?!\{)/.test(value)) return false;
  // Go's test runner puts `PASS: ` before the name of a test.
  if (NO_CREDENTIAL.test(setting) || setting === 'PASS: ') return false;
  const isVariable = /(?<!\bPWD)(?<=[A-Z])=$/.test(setting);
  if (!/^["']/.test(value) && !isVariable && CODE_OR_PROSE.test(secret)) return false;
  if (isVariable) return true;
  if (ANY_KEY.test(setting)) return looksRandom(secret);
  const isFlag = /^-[\w-]+ +$/.test(setting);
  return isFlag || !VAGUE_NAME.test(setting) || looksSecret(secret) || /^["']?[\w-]{16,}/.test(value);
}

function isSecretInSentence(setting: string, value: string): boolean {
  const secret = unquoted(value);
  if (STAND_IN.test(secret) || CODE_OR_PROSE.test(secret)) return false;
  const isStated = / (?:is|was|to)\b/.test(setting);
  if (!/^pass/i.test(setting)) return looksRandom(secret) || (isStated && looksSecret(secret));
  return looksSecret(secret) || (isStated && (/^["']/.test(value) || /^(?:[a-z]+-){2,}[a-z]+$/i.test(secret)));
}

/** Whether a value mixes both cases and digits, and is not made of words as `getS3BucketV2Url` is. */
function looksGenerated(value: string): boolean {
  const inWords = value.match(/[A-Z]?(?=[a-z]{0,2}[aeiou])[a-z]{3,}/g)?.join('').length ?? 0;
  return (
    [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value)) && looksRandom(value) && inWords < value.length * 0.4
  );
}

const isLabelled: typeof isSecret = (setting, value) =>
  !NO_CREDENTIAL.test(setting) && !STAND_IN.test(value) && !CODE_OR_PROSE.test(value) && looksSecret(value);

const isNearby: typeof isSecret = (setting, value) =>
  !NO_CREDENTIAL.test(setting) && !value.startsWith('/') && looksGenerated(value);

/** What a search, a file view, a log of containers, a diff or a comment puts before each line, in that order. */
const GUTTERS = [
  /^(?:[^\s:]{0,200}?[^\s\d:][:-])?? *\d+(?:[\t→:-]| ?\|)/,
  /^[^\s:]{0,200}\.\w+[:-]/,
  /^\S+ +\|/,
  /^[-+ <>]/,
  /^ *#/,
];
/** A list, a mapping, the next key or the next section, where a value would stand. */
const STRUCTURE = /^(?:- |[[{}\])]|["']?[\w.-]+["']? *(?::(?:\s|$)|=\s|=[^=]))/;
const SENTENCE_OR_STATEMENT = /^[A-Z][a-z]* |[(;,]$| [?|&=]/;
const STARTS_QUOTED = new RegExp(`^(?:${QUOTED})`);
const BLOCK_LINES = 40;
const BLOCK_CHARS = 4000;

function withoutGutter(lines: string[], gutter: RegExp): string[] {
  const stripped = lines.map((line) => line.replace(gutter, ''));
  // A name such as `db.password:` looks like a file's, but nothing would be left of the setting.
  return stripped[0] !== lines[0] && /[:=]/.test(stripped[0] ?? '') ? stripped : lines;
}

function takeWhile(lines: string[], test: (line: string) => boolean): string[] {
  const end = lines.findIndex((line) => !test(line));
  return lines.slice(0, end < 0 ? undefined : end).map((line) => line.trim());
}

/** The values on the lines that follow a name. The first of the lines is the name's own, and `sign` ends it. */
function valuesBelow(shown: string[], sign: string): string[] {
  const [first = '', ...below] = GUTTERS.reduce(withoutGutter, shown).filter((line) => line.trim());
  const isIndented = (line: string): boolean => line.search(/\S/) > first.search(/[^\s-]/);
  if (/^[|>]/.test(sign)) return takeWhile(below, isIndented);
  if (/^["']/.test(sign)) return (below.join('\n').split(sign)[0] ?? '').split('\n').map((line) => line.trim());
  const lines = below.filter((line) => !/^\s*(?:[#;] |```)/.test(line));
  const next = lines[0]?.trim() ?? '';
  if (STRUCTURE.test(next)) return [];
  if (STARTS_QUOTED.test(next)) return STARTS_QUOTED.exec(next) ?? [];
  const isKey = /^[\s-]*["']?[\w.-]+["']? *[:=]/.test(first);
  // Anywhere else than inside a key, the line is as likely to be the next statement or a program's next message.
  if (!isKey || !isIndented(lines[0] ?? '')) return /^\S+$/.test(next) && looksSecret(next) ? [next] : [];
  const values = takeWhile(lines, (line) => isIndented(line) && !STRUCTURE.test(line.trim()));
  return SENTENCE_OR_STATEMENT.test(next) ? [] : values.map((value) => value.replace(/ #.*/, '').trimEnd());
}

interface Found {
  secret: string;
  /** What stands before it, and gives it away. */
  setting?: string;
  isInCode?: boolean;
}

/** Returns what takes the place of a credential. */
type Replace = (found: Found) => string;

function replaceBelowNames(text: string, replace: Replace): string {
  let masked = '';
  let done = 0;
  for (const { 1: sign = '', 2: name, index } of text.matchAll(OPEN_NAME)) {
    if (index < done) continue;
    const start = text.lastIndexOf('\n', index) + 1;
    const end = text.indexOf('\n', index);
    const shown = text.slice(start, end + BLOCK_CHARS).split(/\r?\n/, sign ? BLOCK_LINES : 8);
    const setting = `${name}: `;
    for (const value of valuesBelow(shown, sign)) {
      // The lines around a private key say what was there.
      if (!value || value.startsWith('-----') || !isSecret(setting, value)) continue;
      const secret = unquoted(value);
      const at = text.indexOf(secret, Math.max(done, end));
      masked += text.slice(done, at) + replace({ secret, setting });
      done = at + secret.length;
    }
  }
  return masked + text.slice(done);
}

const DECLARATION = /(?:\b(?:const|let|var|val) |\b(?:self|this)\.)$/;
const CREDENTIAL_VARIABLE = /^[a-z]\w*(?:_(?:password|secret|token|key)|Password|Secret|Token|Key)\d?$/;
const REST_OF_STATEMENT = /^(?:[,;]\r?(?:\n|$)|\)| ?\}| [=|?&{])/;

/** Whether a value stands where a program would have a variable. A file of settings has the value itself there. */
function standsInCode(before: string, setting: string, value: string, after: string): boolean {
  const isAssigned = /[a-z]["']?\s*[:=]+\s*$|\s=\s$/.test(setting);
  if (!isAssigned || value !== unquoted(value)) return false;
  const isIndentedAssignment = /\s\s$/.test(before) && / :?= $/.test(setting);
  const isCopy = setting.endsWith(' ') && CREDENTIAL_VARIABLE.test(value);
  const isArgument = after.startsWith(', ') && /[a-z][A-Z_]/.test(value);
  return DECLARATION.test(before) || REST_OF_STATEMENT.test(after) || isIndentedAssignment || isCopy || isArgument;
}

function replaceValues(text: string, pattern: RegExp, test: typeof isSecret, replace: Replace): string {
  return text.replace(pattern, (whole, setting: string, value: string, at: number) => {
    if (!test(setting, value)) return whole;
    const secret = unquoted(value);
    const end = at + whole.length;
    const isInCode = standsInCode(text.slice(Math.max(0, at - 8), at), setting, value, text.slice(end, end + 3));
    return setting + value.slice(0, -secret.length) + replace({ secret, setting, isInCode });
  });
}

function replaceInLines(text: string, replace: Replace): string {
  const masked = IN_SETTING.reduce((left, pattern) => replaceValues(left, pattern, isSecret, replace), text);
  return replaceValues(masked, IN_SENTENCE, isSecretInSentence, replace);
}

/** Replaces the credentials that no single line's setting gives away. */
function replaceInText(text: string, replace: Replace): string {
  const bySecret = (secret: string): string => replace({ secret });
  const withoutKeys = text.includes('PRIVATE KEY') ? text.replace(PRIVATE_KEY, bySecret) : text;
  return replaceBelowNames(withoutKeys.replace(WELL_KNOWN, bySecret), replace);
}

/** Replaces the credentials whose setting is too loose to tell without their look. */
function replaceLoose(text: string, replace: Replace): string {
  const labels = [LABELLED, OF_ACCOUNT, ...(/ is (?:the|my|our) \w{0,20} ?password/.test(text) ? [NAMED_AFTER] : [])];
  const rest = labels.reduce((left, pattern) => replaceValues(left, pattern, isLabelled, replace), text);
  return replaceValues(rest, NEARBY, isNearby, replace);
}

function cuedLines(text: string, cue: RegExp): string {
  let lines = '';
  for (let found = cue.exec(text); found; found = cue.exec(text)) {
    const end = text.indexOf('\n', cue.lastIndex) + 1 || text.length;
    lines += `${text.slice(text.lastIndexOf('\n', found.index) + 1, end)}\n`;
    cue.lastIndex = end;
  }
  return lines;
}

const MIN_KNOWN_CHARS = 6;
const PLACEHOLDER_WORD = 'pass(?:word|wd|phrase)?|secret|token|key|api|access|auth|test|fake|dummy|example|change|me';
const GENERIC_WORD = new RegExp(`^(?:${FILLER}|${PLACEHOLDER_WORD})$`, 'i');
const LOCATION = /^(?:[.~]?\/[\w.-]+\/|\w+:\/\/)|\.(?:pem|key|p12|json|ya?ml|txt)$/;
const IDENTIFIER = /^[a-z_]+(?:(?:\d|16|32|64|256|512)[a-z_]*)?!?$/i;

/** Whether a value is so unlike a word or a name that it can be masked wherever else it turns up. */
function isDistinct({ secret, setting = '', isInCode }: Found): boolean {
  if (secret.length < MIN_KNOWN_CHARS || secret.includes(MASK)) return false;
  if (looksRandom(secret)) return true;
  if (LOCATION.test(secret) || (isInCode && IDENTIFIER.test(secret))) return false;
  // A key that looks something up has its numbers at the ends of its words, as in `ubuntu22`.
  if (ANY_KEY.test(setting)) return /[a-z]\d{2,}[a-z]{2}/i.test(secret);
  if (!/\p{L}/u.test(secret)) return /^\d{8,}$/.test(secret);
  if (/\d|\w[!@#$%^&*+]/.test(secret) && !/\s/.test(secret)) return true;
  // One word such as `postgres` or `changeme` is also the name of something, unless it is longer than words are.
  const words = piecesOf(secret).filter((word) => !GENERIC_WORD.test(word));
  return words.length >= 3 || (words.length === 2 && /[ -]/.test(secret)) || /[a-z]{15}/.test(secret);
}

const ESCAPES: Record<string, string> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '\\"': '"' };

/** The credentials in a text that are distinct enough to be masked wherever else they turn up, and their random parts. */
export function findSecrets(text: string): string[] {
  const secrets = new Set<string>();
  const learn: Replace = (found) => {
    if (isDistinct(found)) secrets.add(found.secret);
    for (const part of found.secret.split(/[^\w-]+/).filter(looksRandom)) secrets.add(part);
    return MASK;
  };
  // Some clients keep an output inside a JSON string.
  const unescaped = text.replace(/\\[nrt"]/g, (pair) => ESCAPES[pair] ?? pair);
  const rest = replaceInText(unescaped, learn);
  const lines = CUES.map((cue) => cuedLines(rest, cue)).join('');
  if (lines) replaceInLines(lines, learn);
  replaceLoose(rest, learn);
  return [...secrets];
}

/** Where the assistant has just asked for a credential, nothing in the answer says what it is. */
export function findSecretsInAnswer(question: string, answer: string): string[] {
  if (!ASKS_FOR_CREDENTIAL.test(question.slice(-300))) return [];
  const words = answer.split(/[\s"'`]+/).filter(Boolean);
  const isPassword = words.length === 1 && /\bpass(?:word|phrase|code)\b/i.test(question.slice(-140));
  return words.filter((word) => looksGenerated(word) || (isPassword && looksSecret(word)));
}

/** Masks what looks like a credential, and any of those that are `known` from elsewhere in the conversation. */
export function maskSecrets(text: string, known: Iterable<string> = []): string {
  const present = [...known, ...findSecrets(text)].filter((secret) => text.includes(secret));
  // These go first, since a pattern may take only the first word of a passphrase.
  const longestFirst = present.sort((a, b) => b.length - a.length);
  const rest = longestFirst.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  const mask: Replace = () => MASK;
  return replaceLoose(replaceInLines(replaceInText(rest, mask), mask), mask);
}
