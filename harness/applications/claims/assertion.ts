// Whether a sentence says that its metric is the figure. A model that extracts drops "not", "under" and "loss" alike,
// so code looks for them. What stands next to the figure must be known to be harmless, since bounds have many words.
import type { Setting } from './beside.js';
import { figuresOf, namesAlone, statingValue } from './sentence.js';
import type { Claim, ClaimContext } from './types.js';
import { folded } from './units.js';

const anyOf = (words: string): RegExp => new RegExp(String.raw`(?<![\p{L}-])(?:${words})(?![\p{L}])`, 'iu');

/** Anywhere before the figure, or in the rest of its clause. */
const DENIES = anyOf(
  String.raw`not|no|never|none|neither|nor|nowhere|without|cannot|\w+n['’]t|fail\w*|unable|miss\w*|hardly|scarcely|` +
    'instead|rather|except|anything but|far from|other than|yet to|exclud\\w+',
);
const SUPPOSES = anyOf(
  String.raw`will|\w+['’]ll|would|could|should|might|may(?! \d)|must|shall|if|unless|whether|suppos\w+|assum\w+|` +
    String.raw`expect\w*|forecast\w*|project(?:s|ed|ions?)|predict\w*|anticipat\w+|estimat\w+|guid\w+|outlook|` +
    String.raw`target\w*|goal|aim\w*|plan(?:s|ned)?|budget\w*|hop\w+|want\w*|need\w*|promis\w+|intend\w*|` +
    'on track|set to|going to|likely|perhaps|maybe|possibly|probably|reportedly|thought|believ\\w+',
);
/** Anywhere in the sentence. */
const DISOWNS = anyOf(
  String.raw`false\w*|untrue|not true|wrong\w*|incorrect\w*|inaccura\w+|erron\w+|error|mistak\w+|typo|myth|lie[sd]?|` +
    String.raw`den(?:y|ie[sd]|ial)|disput\w+|refut\w+|reject\w+|retract\w+|doubt\w*|rumou?r\w*|alleg\w+|unlikely|` +
    String.raw`(?:mis|over|under)(?:stat|report)\w+|restat\w+|contrary|fabricat\w+|(?:was|is|did|does)(?: not|n['’]t)\W*$`,
);
const IS_NEGATIVE = anyOf('loss(?:es)?|los[et]s?|losing|deficits?|shortfall|negative|in the red|outflow');
/** Each makes another quantity of a metric. */
const QUALIFIES = anyOf(
  'gross|operating|adjusted|pre-?tax|deferred|average|margin|growth|per(?! ?cent)|each|daily|weekly|' +
    'monthly|annuali[sz]ed|cumulative|combined|(?:increase|decrease|rise|fall|drop|decline|gain|change|cut)s? (?:of|in)|' +
    '(?:cost|share|part|half|third)s? of',
);

/** Words that give a value, and words such as "about" that only soften it. */
const GIVES = anyOf(
  '(?:is|are|was|were|been|be|of|at|to|for|with|reached|reaching|hit|total(?:l?ed|l?ing|s)?|equal(?:l?ed|s)|' +
    'had|has|reported|posted|recorded|booked|earned|made|generated|charged|costs?|averaged|remained|stayed)$',
);
const SOFTENS =
  / (?:about|around|roughly|approximately|approx\.|some|nearly|almost|exactly|precisely|just|only|an?|record|solid|strong|healthy|mere)$/i;
const BOUNDS_BEFORE = anyOf(
  String.raw`(?:than|over|under|above|below|beyond|past|within|between|by|from|up|down|least|most|versus|vs\.?|against|` +
    String.raw`exceed\w*|surpass\w*|topp\w+|beat\w*|trail\w*|twice|double\w*|triple\w*|half|plus|add\w*|extra|another|` +
    'rose|grew|fell|dropped|declined|climbed|jumped|gained|(?:in|de)creased|shed|cut|up to|capped at|limited to|' +
    'compared (?:to|with)|as \\w+ as|(?:north|south|short|shy|ahead|excess|upwards?|minimum|maximum|ceiling|floor|cap) of)$',
);
const BOUNDS_AFTER =
  /^(?:\+|-?plus\b|\W*(?:\p{L}+ )?(?:or|at (?:least|most|best|worst)|and (?:up|above|over|more|below|under)|if not)\b|\s*(?:\p{L}+ )?(?:more|less|fewer|higher|lower|above|below|short|shy|ahead|behind|off|up|down|better|worse|m(?:in|ax)(?:imum)?|increase|decrease|rise|drop|decline|(?:over|under) (?!(?:the )?_))\b)/iu;
const END_OF_CLAUSE = /[,;—]| - |\b(?:but|although|though|while|despite|because|which|as|after)\b/i;

/** Any other word of a metric must stand in the sentence itself. */
const SYNONYMS = [/^(?:income|profit|earn)/, /^(?:revenue|sales|turnover)/, /^(?:price|charg|cost|sold|sell)/];
const STEM_LENGTH = 4;

/** Why the sentence does not assert the figure that was extracted from it, if it does not. */
export function doubtOfAssertion(claim: Claim, context: ClaimContext): string | undefined {
  const own = wordsOf(`${claim.metric} ${claim.unit}`);
  const stating = statingValue(claim, Number(claim.claimed_value));
  const doubts = stating.map((figure) => doubtAt(figure, own, Number(claim.claimed_value) < 0));
  if (!doubts.includes(undefined)) return doubts[0];

  const said = wordsOf(claim.sentence);
  const absent = wordsOf(String(claim.metric)).find(
    (word) => !/^(?:net|total|of|the|rate|number)$/.test(word) && !said.some((each) => isAlike(each, word)),
  );
  if (absent) return `The sentence does not name the metric ${JSON.stringify(claim.metric)}.`;

  const [first] = stating;
  const others = figuresOf(claim).filter(
    ({ amount }) => amount.mark === first?.amount.mark && !stating.some((one) => one.amount.index === amount.index),
  );
  const rival = others.find(({ before }) => !BOUNDS_BEFORE.test(leadOf(before)) && !/\bnot$/i.test(leadOf(before)));
  if (rival) return `The sentence also gives ${rival.amount.text.trim()}. Give one figure a sentence.`;
  // Where a second figure is set against the first, a second name is that figure's.
  const name = others.length === 0 ? otherName(claim, context) : undefined;
  return name && `The sentence also names ${JSON.stringify(name)}, whose figure this may be.`;
}

function doubtAt({ before, after }: Setting, own: string[], isNegative: boolean): string | undefined {
  const clause = `${before} ${after.split(END_OF_CLAUSE, 1)[0]}`;
  // A metric such as "net loss" or "error rate" may hold any of these words.
  const found = (pattern: RegExp, text: string): string | undefined =>
    text.match(new RegExp(pattern, 'giu'))?.find((words) => !own.includes(wordsOf(words)[0] ?? ''));
  const [lead, whole] = [leadOf(before), `${before} ${after}`];
  const last = /[\p{L}_]+$/u.exec(lead.slice(-40))?.[0];
  const namesMetricNext = wordsOf(after)
    .slice(0, 3)
    .some((word) => own.some((each) => isAlike(each, word)));
  const isGiven = !last || last === '_' || GIVES.test(lead) || own.some((word) => isAlike(word, folded(last)));
  const reasons: [string | false | undefined, string][] = [
    [found(DENIES, clause) ?? found(DISOWNS, whole), 'denies the figure'],
    [found(SUPPOSES, clause) ?? (whole.includes('?') && '?'), 'does not state the figure as a fact'],
    [!isNegative && found(IS_NEGATIVE, clause), 'makes the figure a loss'],
    [found(QUALIFIES, clause), 'is about another quantity'],
    [
      found(BOUNDS_BEFORE, lead) ?? /[<>≤≥≠±]=?$/.exec(lead)?.[0] ?? BOUNDS_AFTER.exec(after)?.[0],
      'gives a bound or a change',
    ],
    [!isGiven && !namesMetricNext && last, 'may not give the figure as the value'],
  ];
  const [words, effect] = reasons.find(([words]) => words) ?? [];
  return words ? `With ${JSON.stringify(words.trim())}, the sentence ${effect}.` : undefined;
}

/** What stands before a figure, less its currency and the words that only soften it. */
function leadOf(before: string): string {
  let lead = ` ${before}`
    .replace(/\s+/g, ' ')
    .replace(/(?:\b[A-Z]{3}|[~≈(])? ?$/, '')
    .trimEnd();
  while (SOFTENS.test(lead)) lead = lead.replace(SOFTENS, '');
  return lead;
}

function otherName(claim: Claim, { references }: ClaimContext): string | undefined {
  return (['entity', 'period'] as const).flatMap((part) => {
    const known = references.map((row) => row[part]);
    return known.filter(
      (name) => folded(name) !== folded(String(claim[part])) && namesAlone(claim.sentence, name, known),
    );
  })[0];
}

function wordsOf(text: string): string[] {
  return folded(text).match(/\p{L}+/gu) ?? [];
}

function isAlike(a: string, b: string): boolean {
  return a.slice(0, STEM_LENGTH) === b.slice(0, STEM_LENGTH) || SYNONYMS.some((kin) => kin.test(a) && kin.test(b));
}
