import { ANY_SPAN, oneOf, WORD } from '../phrase.ts';

export const NEGATION = `${oneOf('not no never nor neither none nothing nobody nowhere cannot without hardly avoid')}|${WORD}n't`;

export const GUARDED = `${NEGATION.replace("'", "['’]")}|${oneOf(`if unless when whenever until except only otherwise whether
  while before after always must should shall may might can could would will need needs ought required`)}`;

export const VERB =
  oneOf(`accept add adhere adjust allow always analyze apply ask assume avoid back be begin break bring
  build bump call capture catch change check choose clean clear close comment commit communicate compare compile complete
  configure confirm consider consult contact convert copy cover create declare define delete deploy describe disable
  discuss do document double-check edit enable ensure escape examine execute explain export extract favor fetch fill find
  finish first fix focus follow format generate get give go group handle have identify implement import include inform
  inspect install invoke keep know label leave let limit link lint list load lock log look maintain make mark match
  measure mention merge migrate minimize mock monitor move name never note notify only open organize pass pay pick pin place
  plan prefer prefix prepare preserve prevent prioritize protect provide pull push put raise reach read rebase rebuild
  record reduce refactor refer regenerate register release rely remember remove rename replace report request reset
  resolve respect restart return reuse review run sanitize save search send separate set share sign skip sort specify
  split squash start stay stick stop store structure submit switch tag take talk tell test think throw track treat try
  understand update upgrade use validate verify wait watch work wrap write`);

export const NOUN =
  oneOf(`agent answer app application approach architecture assistant backend best branch bug cache change
  changes class client code codebase command commands comment comments commit component components configuration
  convention current data database default dependencies deployment design directory documentation easiest entire
  environment error errors existing feature file files folder following formatter framework frontend full function
  functions general generated goal idea interface layer library linter logger logic message messages method migration
  migrations model module modules name new old output package pipeline point problem process production project purpose
  reason repository request response result results reviewer rule rules schema script scripts server service services setup
  shared source structure suite system team tests tool tools user users value values version whole workflow`);

const STARTER =
  oneOf(`the a an this these those we you it they all any every each both if when whenever before after our
  your its their there some no most many none nothing everything everyone anything in for on by only even although
  certain such other several while since because unless once`);

/** What shows that a "that" before it opens a clause, and does not point at something. */
export const CLAUSE_WORD = `${STARTER}|(?:we|you|it|they|there)'${WORD}|${WORD}[^\\Wsui]s|${ANY_SPAN} (?:is|are|has|must|should|can|will|does)`;

export const COMMON = `${VERB}|${NOUN}|${STARTER}|${oneOf("should must need also then just simply please don['’]t it['’]s we['’]re")}`;

/** Adverbs that only add weight. */
export const STRESS =
  '(?:(?:very|really|extremely|absolutely|quite|super|particularly|especially|highly|incredibly|critically|truly) ){0,3}';
