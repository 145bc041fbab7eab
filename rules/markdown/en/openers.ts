import { aside, CLAUSE, drop, type Phrase, START, swap } from '../phrase.ts';
import { CLAUSE_WORD, NEGATION, STRESS, VERB } from './words.ts';

const IT_IS = `(?:it is|it's) (?:also )?${STRESS}`;
const VITAL = '(?:important|essential|crucial|critical|vital|imperative|necessary|key)';
const WISE =
  '(?:a (?:very |really )?good (?:idea|practice|habit)|(?:considered )?(?:a )?(?:good|best) practice|recommended|advisable|advised|preferable|preferred|best|better|wise)';
const MIND = '(?:keep|bear) in mind';
const NOTICE = `(?:note|remember|mention|understand|realize|recognize|know|emphasize|stress|highlight|point out|be aware|${MIND})`;
const SURE = '(?:make (?:absolutely |very |doubly )?(?:sure|certain)|be (?:absolutely )?(?:sure|certain)|ensure)';
const JOINED = `${CLAUSE}|, (?:and|so|but) `;
const COMMAND = `${JOINED}| (?:and|so|then|should|must)(?: always| also)? |(?:${CLAUSE})(?:always|also|then) `;
const NO_VERB = `are|were|have|had|has|can|could|will|would|did|not|both|all|[a-z]{2,20}ed|[a-z]{2,20}ing|ran|got|wrote|made|know|need`;

/** Words that lead up to an instruction or a statement, and say nothing themselves. */
export const openers = (): Phrase[] => [
  drop(
    {
      notAfter: `to|not|never|say|says|word|saying|as you|if you|that`,
      before: `${VERB}|[a-z]{2,20}|don't`,
      notBefore: 'and|or',
      capitalise: true,
    },
    'please,?',
    'kindly',
  ),
  drop(
    { after: START },
    '(?:basically|essentially|actually|obviously|clearly|honestly|frankly|naturally|of course|indeed|in fact|anyway|ultimately|importantly|notably),',
    '(?:additionally|furthermore|moreover|also|besides|in addition(?: to (?:this|that|the above))?|on top of (?:this|that)|what is more|likewise|similarly),',
    '(?:as a matter of fact|at the end of the day|all things considered|in (?:essence|short|summary|conclusion|other words|a nutshell)|to (?:be (?:clear|honest)|sum up|summarize|put it simply)|simply put|put simply),',
    "(?:just )?(?:as an? (?:quick |friendly |gentle |side |final )?(?:reminder|note|aside)|for your (?:information|reference)|for (?:reference|context)|for what it(?: is|'s) worth|by the way|with (?:that|this) in mind),",
    'as you (?:probably |likely )?(?:already )?know,',
    'as (?:(?:previously|already) (?:mentioned|noted|stated|discussed)|(?:mentioned|noted|stated|discussed) (?:above|earlier|previously)),',
    '(?:thanks|thank you)(?: (?:very|so) much)?(?: in advance)?(?: for (?:reading(?: this)?|contributing|your (?:help|time|attention|cooperation|understanding)))?[.!]',
  ),
  drop(
    { after: JOINED },
    `${IT_IS}(?:${VITAL}|good|useful|helpful) (?:for you )?to ${NOTICE}(?: here)? that`,
    `${IT_IS}(?:worth|worthwhile) (?:noting|mentioning|remembering|knowing|emphasizing|highlighting|pointing out|(?:keeping|bearing) in mind)(?: here)? that`,
    `(?:one|another) (?:(?:more|other|important|last) )?thing (?:to|that you have to) ${NOTICE} is that`,
    '(?:we|I) (?:just )?want to (?:emphasize|stress|point out|mention|remind you) that',
    'the (?:fact|truth) (?:of the matter )?is that',
    "(?:it is|it's) (?:obvious|clear|the case) that",
  ),
  drop(
    { after: `${JOINED}|(?:${CLAUSE})(?:also|and|but) `, before: `${CLAUSE_WORD}` },
    `(?:also )?(?:note|notice|remember|take note|be aware|be advised|be mindful|${MIND})(?: of the fact)? that`,
  ),
  drop(
    { after: COMMAND, notAfter: NEGATION, notBefore: 'not|whom|which|what', capitalise: true },
    `(?:${SURE}|remember|take care|be careful|make it a (?:point|habit)|make a point|${MIND}) to`,
    'take (?:a (?:moment|minute|few (?:moments|minutes))|the time|some time) to',
    'go ahead and',
    'proceed to(?= (?:run|create|add|install|write|open|make) )',
  ),
  drop(
    { after: JOINED, before: `${VERB}|don't`, notBefore: `be|have`, capitalise: true },
    `${IT_IS}${VITAL} (?:(?:for you )?to|that you)`,
    '(?:we|I) (?:kindly )?(?:ask|request|expect) (?:that you|you to)',
    '(?:we|I) (?:really )?want you to',
    'you are (?:expected|supposed|asked) to',
    'your (?:job|task|responsibility) is to',
  ),
  drop(
    { after: COMMAND, notAfter: NEGATION, before: `${VERB}|don't`, notBefore: NO_VERB, capitalise: true },
    `${SURE}(?: that)? you`,
  ),
  ...swap(
    { after: JOINED, before: VERB },
    `${IT_IS}${WISE} (?:to|that you) > best to
    (?:it is|it's) (?<k>usually|generally|often|always) ${WISE} (?:to|that you) > $ best to
    we (?:strongly |highly |really )?(?:recommend|suggest|encourage|advise) (?:that you|you to|you) > best to
    you are (?:strongly |highly )?(?:encouraged|advised) to > best to
    feel free to|you are (?:welcome|free) to > you may
    (?:do|try) your (?:very )?best to|make (?:an|every) effort to|make an attempt to > try to`,
  ),
  ...swap({ after: JOINED, notBefore: 'you' }, `${IT_IS}${VITAL} that > ensure`),
  ...swap(
    { after: START },
    `the (?:main |primary )?reason (?:for (?:this|that)|why|behind (?:this|that)) is (?:that|because)|(?:this|that) is (?:simply |mainly )?because > because
    (?:for (?:this|that) reason|as a (?:result|consequence)(?: of (?:this|that))?|because of (?:this|that)|consequently|therefore|accordingly), > so
    (?:(?:with )?that (?:being )?said|having said that|on the other hand|however|nevertheless|nonetheless), > but
    first (?:of all|and foremost|things first)|to (?:begin|start) with(?=,)|first off > first
    (?:once|as soon as) (?:that|this) (?:has been|is) (?:done|completed?|finished), > then
    (?:generally speaking|in general|as a (?:general )?rule(?: of thumb)?|broadly speaking|for the most part), > generally
    in order to do (?:this|that|so)|to do (?:this|that|so)(?=,) > for this
    the (?:main |primary )?(?:purpose|goal|aim) of this (?<k>file|document|guide|section|project) is to > $ purpose:
    this (?<k>file|document|guide|section) (?:is (?:intended|meant|designed)|aims|serves) to > $ purpose:`,
  ),
  aside(
    'is|are|should|must|can|will|and|but|you|we',
    'of course',
    'in fact',
    'basically',
    'essentially',
    'obviously',
    'naturally',
    'please',
  ),
];
