import { clip } from '../text.ts';

/** Finds what a short answer of the user's refers to. */

const SCANNED_CHARS = 50_000;

const endsInQuestion = (text: string): boolean => /[?？]\W{0,3}$/.test(text);

function sentencesOf(text: string): string[] {
  const prose = text.split('```').filter((_, at) => at % 2 === 0);
  return prose.flatMap((part) => part.split(/(?<=[.!?])\s|(?<=[。！？])|\n/)).filter((one) => one.trim());
}

const SHORT_ANSWER_CHARS = 120;
/** An answer this short holds no request of its own. */
const BARE_ANSWER_CHARS = 30;
const QUESTION_CHARS = 2500;
const ASSENT =
  /^\W{0,3}(?:y|yes|yep|yeah|yup|sure|ok(?:ay)?|no|nope|go|do (?:it|that|both)|both|please|proceed|sounds|agreed|lgtm|let'?s|sim)\b/i;
const CHOICE = /(?<![\w'’./-])(?:[A-E1-9]|(?<=[Oo]ption |^)[a-e](?= ?$|[,.)]))(?![\w'’/-]|\.\w)/g;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const ORDINAL = new RegExp(String.raw`\bthe (${ORDINALS.join('|')})(?: one| option|\W*$)`, 'i');
const OPTION =
  /^[\s*#>|-]{0,12}(?:Option |Approach |Plan )?\(?([A-E1-9])(?:[.):|]|\*\*| [-–—(|])|\bOption ([A-E1-9])\b/i;

/** The lines of a reply that describe the options which a request picks by letter or number. */
function optionsPicked(reply: string, request: string): string[] {
  const picks = request.length <= BARE_ANSWER_CHARS || /\b(?:option|with|do|take|use) [A-E1-9]\b/i.test(request);
  const lines = reply.split(/\n|(?<=[.;:?] )(?=\W{0,2}Option [A-E1-9]\b)/).filter((line) => line.trim());
  const labels = lines.map((line) =>
    endsInQuestion(line) && !/:/.test(line) ? undefined : OPTION.exec(line)?.slice(1).join(''),
  );
  const ordinal = ORDINALS.indexOf(ORDINAL.exec(request)?.[1]?.toLowerCase() ?? '');
  const byOrdinal = ordinal < 0 ? [] : [labels.includes('A') ? 'ABCDE'.charAt(ordinal) : `${ordinal + 1}`];
  const picked = picks ? (request.match(CHOICE) ?? byOrdinal) : [];
  return picked.flatMap((label) => {
    const wanted = label.toUpperCase();
    const titled = lines.findIndex((line, at) => labels[at] === wanted && /\boption\b/i.test(line));
    // Of several plain lists, the last is the one that was asked about.
    const at = titled < 0 ? labels.lastIndexOf(wanted) : titled;
    // An option that is only a heading is explained by the line after it.
    const isWhole = labels[at + 1] !== undefined || endsInQuestion(lines[at + 1] ?? '');
    return at < 0 ? [] : lines.slice(at, isWhole ? at + 1 : at + 2);
  });
}

/** The question in a reply that a short request answers, after the options that the request picks. */
export function questionAnswered(reply: string, request: string): string | undefined {
  if (request.length > SHORT_ANSWER_CHARS) return undefined;
  const options = optionsPicked(reply.slice(-SCANNED_CHARS), request);
  const ending = sentencesOf(reply.slice(-QUESTION_CHARS)).slice(-8);
  const asking = ending.findLastIndex(endsInQuestion);
  const isBare = request.length <= BARE_ANSWER_CHARS && !endsInQuestion(request);
  const assents = ASSENT.test(request);
  const isAnswer = asking >= 0 ? isBare || assents : isBare && assents;
  if (options.length === 0 && !isAnswer) return undefined;
  const question = asking < 0 ? ending : ending.slice(0, asking + 1);
  // "Shall I?" means nothing without the sentence before it.
  const isBrief = options.length === 0 && (question.at(-1)?.length ?? 0) < 80;
  const sentences = [...options, ...question.slice(isBrief ? -2 : -1)].map((one) => clip(one, 240));
  return sentences.reduce((text, one) => (text.includes(one) ? text : `${text} ${one}`.trim()), '');
}
