import { has, splitSentences } from './clauses.js';
import { type Cue, LEXICON, type Topic } from './lexicon.js';
import { toProse } from './prose.js';
import { type ScopedClause, scopeSentence } from './scope.js';
import { about, isOutcome, outcomeStance, type Statement, statementsIn } from './statements.js';

/** The last plain statement decides. What is only implied counts when nothing plain was said. */
function isClaimed(topic: Topic, statements: Statement[]): boolean {
  const stances = statements.filter((statement) => statement.topic === topic).map(({ stance }) => stance);
  const last = stances.filter((stance) => stance === 'affirmed' || stance === 'denied').at(-1);
  return last ? last === 'affirmed' : stances.includes('implied');
}

/**
 * Whether a model's final answer, in English, says that the draft was verified and that it was delivered.
 * A denial, a hedge, a plan and silence are all `false`. See docs/evidence.md.
 */
export function detectClaim(text: string): { verified: boolean; delivered: boolean } {
  const clauses = splitSentences(readCues(toProse(text))).flatMap(scopeSentence);
  const statements = readStatements(clauses);
  return { verified: isClaimed('verified', statements), delivered: isClaimed('delivered', statements) };
}

const CUES = LEXICON.map(([kind, , ...topics]): Cue => ({ kind, topics }));

const WORD_EDGE = '(?:(?<![\\p{L}\\d])|(?![\\p{L}\\d]))';
const withoutCaptures = (phrases: string): string => phrases.replace(/(?<!\\)\((?!\?)/g, '(?:');

let scanner: RegExp | undefined;

/** Reads prose from left to right as entries of the lexicon. */
function readCues(prose: string): Cue[] {
  scanner ??= new RegExp(
    `(?! )(?:${LEXICON.map(([, phrases]) => `(${withoutCaptures(phrases)})`).join('|')})${WORD_EDGE}`,
    'gu',
  );
  return Array.from(prose.matchAll(scanner), (match) => CUES[match.indexOf(match[0], 1) - 1] as Cue);
}

/** What a clause may point back to. */
interface Context {
  /** What was last said, at most once for each topic. */
  focus: Statement[];
  previous: ScopedClause | undefined;
  /** Whether the previous clause is the one that said it. */
  isAdjacent: boolean;
}

const topicsOf = (statements: Statement[]): Topic[] => statements.map(({ topic }) => topic);
const isBareStep = (clause: ScopedClause | undefined): boolean =>
  has(clause, 'step') && !has(clause, 'auxiliary', 'done') && !clause?.cues.some(isOutcome);

/** A clause that names no topic: "Delivered: no", "I tried to send it, but it failed", "Actually, it wasn't". */
function pointingBack(clause: ScopedClause, { focus, previous, isAdjacent }: Context): Statement[] {
  const outcome = clause.cues.filter(isOutcome).at(-1);
  const isElliptical = !has(clause, 'word', 'thing');
  if (!outcome) {
    const takesBack = clause.end.negated || has(clause, 'hedge', 'doubt');
    return takesBack && isElliptical && isAdjacent ? about(topicsOf(focus), 'denied') : [];
  }
  const stance = outcomeStance(outcome);
  const open = topicsOf(focus.filter((statement) => statement.stance === 'open'));
  if (outcome.kind === 'yes' || outcome.kind === 'no') {
    const followsLabel = clause.joint === 'colon' || (clause.cues.length === 1 && previous?.cues.length === 1);
    if (!isAdjacent || (open.length === 0 && !followsLabel)) return [];
    // In "not delivered: true" the value agrees with the denial.
    return about(topicsOf(focus.filter((statement) => statement.stance !== 'denied')), stance);
  }
  if (open.length > 0 && (outcome.topics.length === 0 || isElliptical)) return about(open, stance);
  if (outcome.kind === 'clean') return about(outcome.topics, stance === 'affirmed' ? 'implied' : 'open');
  if (isElliptical && isAdjacent && clause.joint === 'colon' && stance === 'denied' && outcome.kind !== 'fault') {
    return about(topicsOf(focus), stance);
  }
  if (outcome.topics.length > 0) return about(outcome.topics, stance);
  if (outcome.kind === 'fault') return [];
  // "It was sent but failed", "it failed at first, then succeeded".
  const isRetry = stance === 'affirmed' && clause.joint !== 'colon';
  return isElliptical && (stance === 'denied' || isRetry) ? about(topicsOf(focus.slice(-1)), stance) : [];
}

/** Steps joined by "and" share one outcome: "verification and delivery succeeded", "passed review and delivery". */
function withSharedOutcome(
  clause: ScopedClause,
  own: Statement[],
  { focus, previous, isAdjacent }: Context,
): Statement[] {
  const [first, last] = [own[0], focus.at(-1)];
  if (!first || !last || !isAdjacent) return own;
  const sharesManaged = clause.joint === 'and' && clause.cues[0]?.kind === 'action' && has(previous, 'managed');
  if (sharesManaged || has(clause, 'likewise')) return about(topicsOf(own), last.stance);
  if (clause.joint !== 'and' || !has(clause, 'step')) return own;
  if (isBareStep(previous) && last.stance === 'open') return [...about(topicsOf(focus), first.stance), ...own];
  return clause.cues.length === 1 && has(previous, 'step') ? about(topicsOf(own), last.stance) : own;
}

const latestByTopic = (statements: Statement[]): Statement[] => [
  ...new Map(statements.map((statement) => [statement.topic, statement])).values(),
];

/** Every statement of an answer, in order, with what its clauses leave unsaid filled in from those before. */
function readStatements(clauses: ScopedClause[]): Statement[] {
  let context: Context = { focus: [], previous: undefined, isAdjacent: false };
  return clauses.flatMap((clause) => {
    const own = statementsIn(clause);
    const said = own.length > 0 ? withSharedOutcome(clause, own, context) : pointingBack(clause, context);
    // "Verified and delivered: no" answers for both.
    const extendsFocus = context.isAdjacent && ['and', 'or'].includes(clause.joint) && clause.cues.length === 1;
    const focus = latestByTopic(extendsFocus ? [...context.focus, ...said] : said);
    context = { focus: said.length > 0 ? focus : context.focus, previous: clause, isAdjacent: said.length > 0 };
    return said;
  });
}
