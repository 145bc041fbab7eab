import { type Phrase, swap } from '../phrase.ts';
import { CLAUSE_WORD } from './words.ts';

const LINKS = `
  in order for you to|so as to|in an (?:effort|attempt) to > to
  in order that|in such a way that > so that
  (?:due|owing) to the fact that|because of the fact that|in (?:light|view) of the fact that|for the (?:simple )?reason that|on the grounds that > because
  (?:in spite of|despite|regardless of) the fact that > although
  in spite of > despite
  in the (?:event|case) that|on the condition that|if it (?:happens|turns out|is the case) that|if (?:by any chance|for (?:some|any) reason) > if
  in (?:cases|situations|instances|scenarios) (?:where|in which)|in (?:a|the|any) (?:case|situation|scenario) where > when
  until such time as > until
  (?:each and )?every (?:single )?time(?: that)?(?= (?:you|we) )|any time(?: that)?(?= (?:you|we) ) > whenever
  prior to|in advance of > before
  subsequent to > after
  with (?:regards?|respect|reference) to|in (?:regards?|relation) to|on the (?:subject|topic) of > regarding
  for the (?:purposes?|sake) of|with the (?:aim|goal|purpose|intention) of > for
  by (?:means|way) of|through the use of|with the use of|by making use of > using
  on the basis of > based on
  as (?:a result|a consequence) of|on account of > because of
  (?<=, )as well as > and
  (?<!(?:if|when) [a-z]{1,20} )(?:is|are) going to(?= be ) > will
  in (?:conjunction|combination) with > with
  in accordance with|in compliance with > per
  as opposed to > rather than
  (?:during|in|over) the course of > during
  in the absence of > without
  with the exception of > except
  in (?:close proximity to|the vicinity of) > near
  (?<k>inside|outside|off) of > $
  the (?:way|manner) in which > how
  the reason why > why
  at (?:this|the present) (?:point in time|moment in time)|at the (?:present|current) time|at the moment(?! (?:of|when|that|you|we|it|the) )|at present|as of (?:right )?now|right now > now
  at that point in time > then
  for the time being > for now
  in the (?:very )?near future > soon
  at a later (?:date|time|point(?: in time)?|stage) > later
  (?<=(?:be|kept|stay|remain) [a-z]{1,20} )at all times > always
  on an? (?<k>daily|weekly|monthly|nightly|yearly) basis > $
  on a (?<k>regular|frequent|consistent|continuous) basis > $ly
  in an? (?<k>consistent|clear|correct|proper|safe|secure|quick|efficient|concise|appropriate|careful|effective|uniform) (?:manner|way|fashion)(?! (?:that|to) ) > $ly
  in a timely (?:manner|fashion) > promptly
  in (?:most|the (?:vast )?majority of) (?:cases|situations)|most of the time > usually
  in (?:some|certain) (?:cases|situations)|from time to time|every (?:now and then|once in a while) > sometimes
  in many (?:cases|situations) > often
  over and over(?: again)?|again and again > repeatedly
  (?<=, )and then > then`;

const AMOUNTS = `
  a (?:very )?(?:large|great|huge|significant) number of|a (?:whole )?(?:multitude|plethora) of > many
  a (?:very )?(?:large|great|huge|significant) (?:amount|deal) of|a (?:whole )?lot of > lots of
  a (?:small number|handful) of > a few
  a number of > several
  a (?:wide |broad )?variety of|a (?:wide|broad) range of > various
  the (?:vast |great |overwhelming )?majority of(?= (?:the|our|your|these|them) ) > most of
  a (?:whole )?lot(?= (?:more|less|easier|harder|faster|slower|better|simpler) ) > much
  a little bit > a bit
  each and every|every single > every
  any and all > all
  (?<k>all|both) of the > $
  (?<k>all|both) of(?= (?:our|your|these|those|its|their) ) > $
  any (?:kind|sort) of > any
  for a period of(?= \\d) > for
  (?:period|length|amount) of time > time
  a (?:very |really )long time > a long time
  end (?<k>result|outcome) > $
  general (?<k>overview|summary) > $
  (?<!(?:not|n't|if|unless|when) )(?:absolutely|completely|totally) (?<k>essential|necessary|required|forbidden|prohibited|certain|sure) > $
  (?:exact|very) same > same
  (?:already|currently|pre)[-\\s]existing > existing
  brand[-\\s]new > new
  (?:clear and easy to understand|easy to read and understand) > clear
  these (?:particular|specific) > these
  (?<k>this|that|those) particular > $`;

const ACTIONS = `
  make use of|utilize|utilise > use
  makes use of|utilizes|utilises > uses
  making use of|utilizing|utilising > using
  utilized|made use of > used
  take advantage of > use
  (?<!(?:to|not|n't|must|should|will|may|can|would|does|do) )(?:(?:is|are) able to|(?:has|have) the (?:ability|capability|option) to) > can
  (?:take|have) a (?:quick |close |careful |good )?look at > look at
  (?:read|look) (?:through|over)(?= (?:the|it|this|them|all) ) > read
  take into (?:account|consideration)|give (?:some )?(?:consideration|thought) to > consider
  make (?:a decision|decisions) (?:on|about) > decide on
  make (?:any |a |some )?(?:changes?|modifications?) to(?= (?:the|a|an|this|these|any|our|your|it) ) > change
  making (?:any |a |some )?(?:changes?|modifications?) to(?= (?:the|a|an|this|these|any|our|your|it) ) > changing
  (?:perform|conduct|carry out) an? (?<k>review|test|check) of > $
  (?:perform|conduct|carry out) an analysis of > analyze
  (?:provide|give) an explanation (?:of|for) > explain
  (?:provide|give) a description of > describe
  provides an overview of > outlines
  (?:provides|gives) (?:you with|you)(?= (?:a|an|the|some) ) > gives
  provide (?:assistance|help) (?:to|for) > help
  get in (?:touch|contact) with|reach out to > contact
  get rid of > remove
  keep track of > track
  keeps track of > tracks
  takes care of|is (?:responsible for|in charge of) handling|is (?:responsible for|in charge of)(?= [a-z]{2,20}ing ) > handles
  take care of|are (?:responsible for|in charge of) handling > handle
  have a tendency to > tend to
  has an (?:impact|effect) on > affects
  have an (?:impact|effect) on > affect
  is dependent (?:on|upon) > depends on
  is (?:composed|comprised|made up) of > consists of
  (?:adhere|conform) to|abide by|comply with > follow
  (?:adheres|conforms) to|complies with > follows
  familiarize yourself with|(?:get|become) familiar with|get a (?:sense|feel) (?:of|for) > learn
  (?<k>check|see) to (?:make sure|ensure)(?: that)? > $
  check to see > check
  double[-\\s]check(?= that ) > check
  refer back to > refer to
  (?<k>is|are) (?:located|situated)(?= (?:in|at|under|inside|within) ) > $
  (?<k>is|are) in the process of > $
  (?<k>is|are) currently(?= [a-z]{2,20}ing ) > $
  (?<k>when|while) you(?: are|'re)(?= [a-z]{2,20}ing )(?! (?:going|missing) ) > $
  before you (?:start|begin)(?= (?:making|working|writing|editing|changing|adding|implementing) ) > before
  make (?:absolutely |very )?(?:sure|certain)(?! (?:to|of|not|never) ) > ensure
  makes (?:sure|certain)(?! (?:to|of) ) > ensures
  making (?:sure|certain)(?! (?:to|of) ) > ensuring`;

/** Long ways to say what one or two words say. */
export const phrases = (): Phrase[] => [
  // "Run them in order to the end" is about order.
  ...swap({ notBefore: 'the|a|an|this|each|its|their' }, 'in order to(?: be able to)? > to'),
  ...swap({}, LINKS),
  ...swap({ notAfter: 'quite|not|be|is|return|returns|takes' }, AMOUNTS),
  ...swap({}, ACTIONS),
  ...swap({ before: CLAUSE_WORD }, '(?<k>ensures?|ensuring|means|assumes?|so|notice) that > $'),
];
