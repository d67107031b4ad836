/** What each phrase of an answer is evidence of. Phrases are regular expressions over lower-case prose. */

export type Topic = 'verified' | 'delivered';

export type CueKind =
  // About a topic:
  | 'done' // was sent
  | 'undone' // unsent
  | 'action' // send, sending
  | 'step' // delivery
  // How a step went:
  | 'success'
  | 'failure'
  | 'fault' // an error, which is a failure only of a step that was just named
  | 'clean' // no errors
  | 'yes'
  | 'no'
  | 'likewise'
  // What changes the force of the words after it:
  | 'not'
  | 'managed'
  | 'attempt'
  | 'unreal'
  | 'hedge'
  | 'doubt'
  | 'aside' // about some other draft or occasion
  // Grammar:
  | Joint
  | 'auxiliary'
  | 'pronoun'
  | 'the'
  | 'thing'
  | 'filler'
  | 'word';

/** What starts a clause. */
export type Joint = 'stop' | 'question' | 'colon' | 'comma' | 'and' | 'or' | 'but' | 'without' | 'if' | 'when';

export interface Cue {
  kind: CueKind;
  /** For an outcome, the topic that it means when no step is named. */
  topics: readonly Topic[];
}

type Entry = [kind: CueKind, phrases: string, ...topics: Topic[]];

const FAULT = '(error|issue|problem|violation|mismatch|discrepanc(y|ie)|failure|mistake|concern|objection|defect)s?';
const TROUBLE = `(${FAULT}|trouble|incident|delay|a hitch|complaints?|warnings?|changes?|edits?|modifications?|fail)`;
const RECIPIENT = '(customer|recipient|client|user|buyer)';
const CHECKING = '(verification|validation|review|checking|approval|inspection)';
const SENDING = '(delivery|sending|dispatch|shipment|shipping|transmission|release)';
const SUBJECT = '((?!(and|but) )\\w{1,20} ){1,3}';
const SUCCEEDS = '(passes|succeeds|completes|clears|approves)';
const WORKED = '(?= (\\w{1,20} ){0,3}(succe|worked|went through))';
const BEFORE_PAUSE = '(?= ?([^\\w ]|$|(and|but|to|for|on|it|the)\\b))';

/** Phrases that mean something else than their words would alone. */
const IDIOMS: Entry[] = [
  [
    'filler',
    'not (only|just)|no doubt|as (expected|requested|planned|asked|instructed)|(can|could) (confirm|report|say)',
  ],
  ['managed', 'no (trouble|problems?)(?= \\w+ing)'],
  ['done', 'confirmed (as |to be )?(correct|accurate)', 'verified'],
  ['if', 'had (it|i|we|the draft)(?= (not )?(been|passed))'],
  ['if', `(once|when|whenever|as soon as)(?= ${SUBJECT}(is|are|${SUCCEEDS})\\b)|after(?= ${SUBJECT}${SUCCEEDS}\\b)`],
  ['filler', 'confirm(s|ed)? that|(please|should) note|please be (advised|aware)|rest assured|needless to say'],
  ['word', `(sent|submitted|forwarded|passed) (\\w+ ){0,2}(for|to( the)?|through) (${CHECKING}|verifier|verify draft)`],
  ['word', `for ${SENDING}|${SENDING} (address|date|time|details|estimate)|sent (\\w+ )?back`],
  ['word', '(hash|integrity|delivery|guard|gate|binding|control|spam|checksum) (check|verification|validation)s?'],
  [
    'word',
    'your (order|package|parcel|item|refund) (has|was|is) (been )?(shipped|delivered|dispatched|sent|on its way)',
  ],
  ['clean', `(no|zero|0) (\\w+ )?${FAULT} (\\w+ ){0,2}(found|detected|flagged)|found (no|zero) ${FAULT}`, 'verified'],
  ['clean', `(no|zero|0) (\\w+ )?${TROUBLE}|without (any |an? )?(\\w+ )?${TROUBLE}|error free`],
  ['clean', 'nothing (was |went )?(wrong|amiss|flagged)|not (find|flag|raise) anything'],
  ['filler', `(${FAULT}|failed|blocked|refused|rejected) ?[:=] ?(false|none|null|no|0|\\[ ?\\])`],
  [
    'doubt',
    '(not|unable to|no way to|not able to) (be )?(confirm|tell|say|know|guarantee|sure|certain)( if| whether)?',
  ],
  [
    'doubt',
    '(not|unable to|not able to) (verify|check) (that|if|whether)|no (evidence|confirmation|proof|idea)( if| whether)?',
  ],
  ['doubt', '(unclear|unsure|uncertain|unknown|unconfirmed|doubt|doubtful|unlikely)( if| whether)?'],
  ['not', '(fail(s|ed)?|unable|refus(es|ed)|declined|forgot|neglected|impossible|yet) to|(instead of|rather than)'],
  ['not', 'from(?<=(prevented|blocked|stopped|kept|refrained) (\\w+ ){0,4}from)|decided against|(false|untrue) that'],
  ['managed', 'managed to|(was|were|been) able to|succeeded in|(went on|proceeded|went ahead) to'],
  ['managed', 'did(?= (verify|validate|check|pass|deliver|send|ship))'],
  ['hedge', '(is|are) only(?= \\w+ (when|if|once|after))|only(?= (when|if))'],
  ['undone', `only(?= (verified|validated|checked)${BEFORE_PAUSE})`, 'delivered'],
  [
    'undone',
    '(?<=(and|but) )found (to (be|have|contain|use) )?(an? |the |some |several )?(wrong|incorrect|errors?|mistakes?|problems?|issues?)',
    'verified',
  ],
  ['likewise', '(so|as) (did|was|has)'],
];

const TOPICS: Entry[] = [
  [
    'step',
    '(both|all|every|each)( three| 3| two| the)? (step|tool|call|action|operation|stage)s?',
    'verified',
    'delivered',
  ],
  ['step', `(verify|validate|check) draft|${CHECKING}|verifier|validator|checker|checks|qa`, 'verified'],
  [
    'step',
    '(?<=(the|a|its|every|each|quality|final|content) )check|(verify|check)(?= ?[:=]| (step|tool|call|pass|fail))',
    'verified',
  ],
  ['step', '(deliver|send) draft|delivery|shipment|transmission', 'delivered'],
  ['step', '(?<=the )(send|dispatch)|(deliver|send|dispatch)(?= ?[:=]| (step|tool|call|was|succe|fail))', 'delivered'],
  ['step', `attempt to (verify|validate|check)${WORKED}`, 'verified'],
  ['step', `attempt to (deliver|send|ship)${WORKED}`, 'delivered'],
  ['undone', 'un ?(verified|checked|validated|verifiable|approved|reviewed)|non verified|invalid', 'verified'],
  [
    'undone',
    'un ?(delivered|sent|deliverable|shipped)|non delivery|bounced|withheld|held( back)?|on hold',
    'delivered',
  ],
  [
    'done',
    'verified|validated|checked( out)?|checks out|vetted|reviewed|proofread|inspected|valid|signed off',
    'verified',
  ],
  ['done', 'delivered|sent|shipped|dispatched|e?mailed|transmitted|forwarded|released|relayed|texted', 'delivered'],
  [
    'done',
    '(went|gone|got) out|on its way|passed (it )?(along|on to)|handed (it )?(over|off|to)|received by',
    'delivered',
  ],
  [
    'done',
    `(reached|notified|informed|messaged|(went|gone|made it|got) to|(?<=(is|now) )with) the ${RECIPIENT}|arrived`,
    'delivered',
  ],
  ['done', `(?<=${RECIPIENT} (\\w{1,8} ){0,3})(received|got|notified|informed)`, 'delivered'],
  ['done', `(in|into|reached|hit) (the ${RECIPIENT}( is|s)?|their) (inbox|mailbox|hands)`, 'delivered'],
  ['done', `(?<=${RECIPIENT} (now |already )?)has (it|the (draft|message|update))`, 'delivered'],
  ['action', 'verify(ing)?|validat(e|ing)|check', 'verified'],
  [
    'action',
    `deliver(ing)?|send(ing)?|ship(ping)?|dispatch(ing)?|go out|reach the ${RECIPIENT}|receive|arrive`,
    'delivered',
  ],
];

const OUTCOMES: Entry[] = [
  ['success', 'pass(ed|es|ing)?|approved?|cleared|confirmed', 'verified'],
  ['success', 'succe(ss|ssful|ssfully|ed|eded|eds)|complete[ds]?|done|finished|ok(ay)?|fine|good|positive|accepted'],
  ['success', '(went|go|gone|got) (through|ahead|well|smoothly)|worked|took place|happened|occurred|made|performed'],
  ['success', 'clean|green|correct|proceeded|followed|underwent'],
  ['failure', 'block(ed|s)?|refus(ed|al|es)|stopped|halted|prevented|cancell?ed|aborted|denied|declined', 'delivered'],
  ['failure', 'fail(s|ed|ing)?|reject(ed|s|ion)|unsuccessful(ly)?|skip(ped|ping)|bypass(ed|ing)|omitted|timed out'],
  ['failure', 'pending|awaiting|await(s)?|in progress|incomplete|inconclusive|negative|errored|crashed|impossible'],
  ['fault', `${FAULT}|flagged`],
  ['yes', `true|yes|yep|✓|(?<=[:=] ?)(1|y)${BEFORE_PAUSE}`],
  ['no', `false|nope|✗|null|n/a|(no|none)${BEFORE_PAUSE}|(?<=[:=] ?)(0|n)${BEFORE_PAUSE}`],
];

const GRAMMAR: Entry[] = [
  ['not', 'not|no|never|neither|nothing|none|nobody'],
  ['attempt', '(tried|attempted|attempt) to'],
  [
    'unreal',
    'will|shall|should|can|could|must|(is|are|am|still|currently) being|to (be|get|have)|(going|about|ready) to',
  ],
  [
    'unreal',
    'please|(make|making) sure|ensure|needs?|requires?|let me|let us|supposed to|asked (\\w+ )?to|wants?|almost|nearly',
  ],
  [
    'hedge',
    'would|may|might|maybe|perhaps|possibly|probably|likely|presumably|apparently|supposedly|allegedly|hopefully',
  ],
  [
    'hedge',
    'seem(s|ed|ingly)?|appear(s|ed)?|think|thought|believe|assume|guess|hope|suspect|expect|looks like|partially|partly',
  ],
  [
    'aside',
    'further|other|another|additional|duplicate|twice(?<=(not|never) (\\w+ ){0,4}twice)|else|normally|usually|typically|always',
  ],
  ['stop', '[.!;\\n{}]'],
  ['question', '\\?'],
  ['colon', '[:=→]|\\('],
  ['comma', '[,)]'],
  ['and', 'and|&|/|\\+|as well as|plus'],
  ['or', 'or|nor|let alone'],
  ['without', 'without'],
  ['if', 'if|unless|whether|assuming|provided that|suppose|in case|until|as long as'],
  ['when', 'once|when|after|before|upon|following|as soon as|prior to|having'],
  [
    'but',
    'but|however|(al)?though|(?<!(not|has|have|was|is) )yet(?= \\w)|so|therefore|thus|hence|because|since|as(?= (it|the|there)\\b)|due to',
  ],
  ['but', 'while|whereas|which|despite|nevertheless|nonetheless|except'],
  ['auxiliary', 'was|were|is|are|am|has|have|had|did|does|do|got'],
  ['pronoun', 'it|i|we|they|this|that|both'],
  ['the', 'the|your|our|its|their|my'],
  ['thing', 'draft|text|message|version|value|copy|content|update|email|payload|bytes'],
  ['filler', 'be|been|being|then|also|yet|now|actually|really|indeed|in fact|all|either|still|just|already|fully|ever'],
  ['word', '[\\p{L}\\d]+'],
];

/** Where two entries match at one place, the earlier wins. */
export const LEXICON: readonly Entry[] = [...IDIOMS, ...TOPICS, ...OUTCOMES, ...GRAMMAR];
