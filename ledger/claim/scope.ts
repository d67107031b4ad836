import { type Clause, has, type Sentence } from './clauses.js';
import type { Cue } from './lexicon.js';

/**
 * `planned` is not so yet (will, please, tried to), `supposed` is left open (if, perhaps, a question),
 * and `doubted` takes back what was said before (cannot confirm).
 */
export type Mood = 'factual' | 'planned' | 'supposed' | 'doubted';

export interface Force {
  negated: boolean;
  mood: Mood;
}

export interface ScopedClause extends Clause {
  cues: (Cue & Force)[];
  /** The force in effect after the last word. */
  end: Force;
}

const PLAIN: Force = { negated: false, mood: 'factual' };

/** "Verified" in "was not built, verified or sent". */
const isListItem = (clause: Clause, next: Clause | undefined): boolean =>
  clause.cues.length === 1 && (clause.joint === 'and' || (clause.joint === 'comma' && next?.joint === 'or'));

function inherited(clause: Clause, before: ScopedClause | undefined, next: Clause | undefined): Force {
  if (clause.joint === 'if') return { negated: false, mood: 'supposed' };
  if (clause.joint === 'without') return { negated: true, mood: before?.end.mood ?? 'factual' };
  if (!before || !['and', 'or', 'comma'].includes(clause.joint)) return PLAIN;
  if (clause.joint === 'or') return before.end;
  if (isListItem(clause, next) && before.joint !== 'without' && before.cues.at(-1)?.kind !== 'step') return before.end;
  const opener = clause.cues[0]?.kind;
  const sharesVerb = opener === 'done' && (clause.joint === 'and' || clause.cues.length === 1);
  const sharesHedge = clause.joint === 'and' && before.end.mood !== 'planned';
  return sharesVerb || sharesHedge ? { negated: false, mood: before.end.mood } : PLAIN;
}

function scopeClause(clause: Clause, start: Force): ScopedClause {
  let force = start;
  const cues = clause.cues.map((cue, index) => {
    // The second verb of "the draft that was not verified was sent" starts afresh.
    if (cue.kind === 'auxiliary' && clause.cues[index - 1]?.kind === 'done') force = { ...force, negated: false };
    if (cue.kind === 'not') force = { ...force, negated: true };
    if (force.mood !== 'supposed') {
      if (cue.kind === 'unreal' || cue.kind === 'attempt') force = { ...force, mood: 'planned' };
      if (cue.kind === 'hedge' || cue.kind === 'aside') force = { ...force, mood: 'supposed' };
      if (cue.kind === 'doubt') force = { ...force, mood: 'doubted' };
    }
    return { ...cue, ...force };
  });
  return { joint: clause.joint, cues, end: force };
}

/** "It was sent, anything else?" asks only from its last comma on. */
function firstAsked({ clauses, isQuestion }: Sentence): number {
  if (!isQuestion) return clauses.length;
  const inverted = clauses.findIndex(
    ({ joint, cues }) => joint !== 'and' && (cues[0]?.kind === 'auxiliary' || cues[0]?.kind === 'unreal'),
  );
  return inverted >= 0
    ? inverted
    : Math.max(0, clauses.map(({ joint }) => joint === 'and' || joint === 'or').lastIndexOf(false));
}

const looksAhead = (clause: Clause): boolean =>
  has(clause, 'unreal', 'hedge') || (clause.cues[0]?.kind === 'action' && clause.joint !== 'when');

/** "Once verified, it was sent" reports a verification. "Once verified, it will be sent" leaves it open. */
function openTimeClauses(clauses: Clause[]): Set<Clause> {
  const parts: Clause[][] = [[]];
  for (const clause of clauses) {
    if (clause.joint === 'but') parts.push([]);
    parts.at(-1)?.push(clause);
  }
  const open = parts.filter((part) => part.some(looksAhead)).flat();
  return new Set(open.filter(({ joint }) => joint === 'when'));
}

/** Says of every word whether it is negated, and whether it is put forward as fact. */
export function scopeSentence(sentence: Sentence): ScopedClause[] {
  const { clauses } = sentence;
  const asked = firstAsked(sentence);
  const openTimes = openTimeClauses(clauses);
  let isConditional = clauses[0]?.joint === 'if';
  const scoped: ScopedClause[] = [];
  for (const [index, clause] of clauses.entries()) {
    if (clause.joint === 'but' || clause.joint === 'colon') isConditional = false;
    const isOpen = index >= asked || isConditional || openTimes.has(clause);
    const start = inherited(clause, scoped.at(-1), clauses[index + 1]);
    scoped.push(scopeClause(clause, isOpen ? { ...start, mood: 'supposed' } : start));
  }
  return scoped;
}
