// Whether a sentence says that its metric is the figure. A model that extracts drops "not", "under" and "loss" alike, and
// English has too many such words to list. So a sentence may hold only words known to be harmless, but in a clause that explains.
import type { Setting } from './beside.js';
import { figuresOf, namesAlone, statingValue } from './sentence.js';
import type { Claim, ClaimContext } from './types.js';
import { folded } from './units.js';

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const HARMLESS = setOf(`
  a an the its their our s it they we company firm group inc corp ltd llc plc co that this and of in at on for with
  during through throughout across end is are was were be been has have had report reports reported reporting post posts
  posted record records recorded book booked log logged register registered deliver delivered achieve achieved generate
  generates generated make makes made earn earns earned bring brings brought take took pull pulled see saw show shows showed
  reach reaches reached reaching hit hits total totals totaled totalled totaling totalling amount amounts amounted equal
  equals equaled equalled come comes came stand stands stood land landed ended closed finished remained stayed held kept
  maintained ran say says said announced confirmed disclosed recognised recognized stated listed priced set paid spent employed employs shipped
  sold about around roughly approximately approx some exactly precisely just only solid strong healthy steady
  mere net rate number figure fiscal quarterly usd us u eur gbp dollar dollars euro euros pound pounds percent`);
/** Harmless where the figure follows "to", and so is where the change ended. */
const MOVES = setOf(`
  rose risen grew grown fell fallen dropped declined climbed jumped slipped increased decreased improved raised lifted
  cut reduced by from to`);
/** Just before the figure these round it. Before a verb, as in "almost reached", they deny it. */
const ROUNDS = /\b(?:nearly|almost)\s{0,9}$/i;
const LOSSES = setOf('loss losses lost deficit negative');
const OF_TIME = /\b(?:over (?:the course of )?_|(?:over )?(?:the|this|that) (?:quarter|year|month|period)\b)/gi;
const OTHER_AMOUNT = /\d[\d.,]*\s?(?:[a-z]{1,2}|thousand|[mb]illion)?\b/gi;

const CLAUSE_BREAK =
  /[,;—](?!\d)| - |\b(?:and|but|although|though|while|despite|because|which|as|after|amid|thanks|due|driven|according|beat|beating)\b/gi;
/** What another clause can do to the figure. */
const UNDOES_BEFORE =
  /\b(?:not|no|never|nobody|none|if|unless|whether|had|suppos\w+|assum\w+|expect\w*|forecast\w*|predict\w*|estimat\w+|hop\w+)\b|n['’]t\b/i;
const UNDOES_AFTER =
  /^\W*(?:or|at (?:the very )?(?:least|most|best|worst)|and (?:up|above|over|more|below|under)|if|unless|(?:ex|in)cluding|before|plus)\b/i;
const DISOWNS =
  /\b(?:false\w*|untrue|not true|wrong\w*|incorrect\w*|inaccura\w+|erron\w+|mistak\w+|typo|myth|lie[sd]?|den(?:y|ie[sd]|ial)|disput\w+|refut\w+|reject\w+|retract\w+|doubt\w*|rumou?r\w*|alleg\w+|forecasts?|projections?|guidance|target|(?:mis|over|under)(?:stat|report)\w+|restat\w+|contrary|fabricat\w+)\b|(?:\bnot|n['’]t)\W*$|\?/i;
/** Another clause may also name a source, or compare. */
const BESIDE = setOf(`
  according to per filing filings statement statements results accounts release earnings annual latest management source sec
  up down from by not than more less higher lower compared versus vs against previous prior last year quarter earlier ago
  new high low increase decrease rise fall`);
const ASIDE_BREAK = /[,;:—()](?!\d)| - |(?=\b(?:but|although|though|which|yet|except)\b)/i;
/** A clause that gives a cause or a comparison leaves the figure standing, whatever it goes on to say. */
const EXPLAINS =
  /^\s*(?:despite|because|after|amid|thanks to|due to|driven by|helped by|led by|beat(?:ing)?|(?:more|less|better|worse) than|ahead of|in line with|up|down)\b/i;
const REFERS_BACK = /\b(?:that|this|it|figures?|numbers?|claim\w*|otherwise)\b/i;
/** Before a figure that is only set against the claimed one. */
const CONTRASTS = /\b(?:from|by|than|not|against|versus|vs\.?|compared (?:to|with)|up|down)\s*$/i;

/** Any other word of a metric must stand in the sentence itself. */
const SYNONYMS = [/^(?:income|profits?|earn\w*)$/, /^(?:revenue|sales|turnover)/, /^(?:price|charg|costs?$)/];

/** Why the sentence does not assert the figure that was extracted from it, if it does not. */
export function doubtOfAssertion(claim: Claim, context: ClaimContext): string | undefined {
  const stating = statingValue(claim, Number(claim.claimed_value));
  const doubts = stating.map((figure) => doubtAt(figure, claim));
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
  const rival = others.find(({ before }) => !CONTRASTS.test(before.slice(-30)));
  if (rival) return `The sentence also gives ${rival.amount.text.trim()}. Give one figure a sentence.`;
  // Where a second figure is set against the first, a second name is that figure's.
  const name = others.length === 0 ? otherName(claim, context) : undefined;
  return name && `The sentence also names ${JSON.stringify(name)}, whose figure this may be.`;
}

function doubtAt({ before, after }: Setting, claim: Claim): string | undefined {
  const [own, names] = [wordsOf(`${claim.metric} ${claim.unit}`), wordsOf(`${claim.entity} ${claim.period}`)];
  const isNegative = Number(claim.claimed_value) < 0;
  const isOwn = (word: string): boolean => own.some((each) => isAlike(each, word));
  // The figure's clause reaches back to the one that names the metric.
  const breaks = [0, ...Array.from(before.matchAll(CLAUSE_BREAK), ({ index, 0: text }) => index + text.length)];
  const namesMetric = (at: number): boolean => wordsOf(before.slice(at)).some(isOwn);
  const start = breaks.findLast(namesMetric) ?? breaks.at(-1) ?? 0;
  const [lead, tail = ''] = [before.slice(start), after.split(CLAUSE_BREAK, 1)[0]];

  const endsAMove = /\bto\s*$/i.test(lead.slice(-20));
  const isHarmless = (word: string): boolean =>
    HARMLESS.has(word) ||
    names.includes(word) ||
    isOwn(word) ||
    (endsAMove && MOVES.has(word)) ||
    (isNegative && LOSSES.has(word));
  const plainWordsOf = (text: string): string[] => wordsOf(text.replace(OF_TIME, ' ').replace(OTHER_AMOUNT, ' '));
  const clause = `${lead.replace(ROUNDS, '')} ${tail}`;
  const asides = [before.slice(0, start), after.slice(tail.length)]
    .flatMap((text) => text.split(ASIDE_BREAK))
    .filter((aside) => !EXPLAINS.test(aside) || REFERS_BACK.test(aside));
  const doubtful =
    plainWordsOf(clause).find((word) => !isHarmless(word)) ??
    /[<>≤≥≠±+]/.exec(clause)?.[0] ??
    UNDOES_BEFORE.exec(before.slice(0, start))?.[0] ??
    UNDOES_AFTER.exec(after.slice(tail.length))?.[0] ??
    [DISOWNS.exec(`${before} ${after}`)?.[0]].find((words) => words && !own.includes(folded(words))) ??
    asides.flatMap(plainWordsOf).find((word) => !isHarmless(word) && !BESIDE.has(word));
  return (
    doubtful &&
    `With ${JSON.stringify(doubtful.replace(/^\W+(?=\w)/, ''))}, the sentence may not say that this is the value. State the figure plainly.`
  );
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

function stemOf(word: string): string {
  return word.replace(/(?<=...)(?:ies|ing|ed|es|s|e|y)$/, '').replace(/(.)\1$/, '$1');
}

function isAlike(a: string, b: string): boolean {
  return stemOf(a) === stemOf(b) || SYNONYMS.some((kin) => kin.test(a) && kin.test(b));
}
