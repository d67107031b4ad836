import { has } from './clauses.js';
import type { Cue, Topic } from './lexicon.js';
import type { Force, ScopedClause } from './scope.js';

/** `implied` is taken for granted rather than said ("the delivered draft"). `open` names a topic and says nothing. */
export type Stance = 'affirmed' | 'denied' | 'implied' | 'open';

export interface Statement {
  topic: Topic;
  stance: Stance;
}

export const about = (topics: readonly Topic[], stance: Stance): Statement[] =>
  topics.map((topic) => ({ topic, stance }));

function stanceOf({ negated, mood }: Force): Stance {
  if (mood === 'supposed') return 'open';
  if (negated || mood === 'doubted') return 'denied';
  return mood === 'factual' ? 'affirmed' : 'open';
}

export const isOutcome = (cue: Cue): boolean =>
  ['success', 'failure', 'fault', 'clean', 'yes', 'no'].includes(cue.kind);

export function outcomeStance(outcome: Cue & Force): Stance {
  if (['success', 'yes', 'clean'].includes(outcome.kind)) return stanceOf(outcome);
  if (outcome.mood === 'supposed') return 'open';
  if (!outcome.negated) return 'denied';
  // "Did not fail" tells of a success, where "was not blocked" need not.
  return outcome.topics.length === 0 && outcome.mood === 'factual' ? 'implied' : 'open';
}

function participleStance(clause: ScopedClause, index: number, participle: Force): Stance {
  const [before, after] = [clause.cues[index - 1]?.kind, clause.cues[index + 1]?.kind];
  if (before === 'the') return participle.mood === 'supposed' ? 'open' : 'implied';
  const stance = stanceOf(participle);
  if (after === 'thing' && before !== 'pronoun') return stance === 'affirmed' ? 'implied' : 'open';
  return stance;
}

/** A step or an action with no outcome beside it. */
function bareStance(clause: ScopedClause, cue: Cue & Force, index: number): Stance {
  const stance = stanceOf(cue.kind === 'step' ? clause.end : cue);
  if (stance !== 'affirmed') return stance;
  const before = clause.cues[index - 1]?.kind;
  if (cue.kind === 'action' && before === 'managed') return 'affirmed';
  return clause.joint === 'when' && index === 0 ? 'implied' : 'open';
}

/** The outcome of a step follows it ("verification passed") or, failing that, precedes it ("passed verification"). */
function outcomesByStep(clause: ScopedClause): Map<Cue, Cue & Force> {
  const outcomes = new Map<Cue, Cue & Force>();
  let step: Cue | undefined;
  let waiting: (Cue & Force) | undefined;
  for (const cue of clause.cues) {
    if (cue.kind === 'step' || cue.kind === 'action') {
      step = cue;
      // "Is fine to send" tells of no sending.
      if (waiting && (cue.kind === 'step' || outcomeStance(waiting) === 'denied')) outcomes.set(cue, waiting);
    } else if (cue.kind === 'done') {
      step = waiting = undefined;
    } else if (isOutcome(cue)) {
      if (step) outcomes.set(step, cue);
      else waiting = cue;
    }
  }
  return outcomes;
}

/** What a clause says about the topics that it names itself. */
export function statementsIn(clause: ScopedClause): Statement[] {
  const outcomes = outcomesByStep(clause);
  // "Verified is false", "delivered no".
  const endsInNo = clause.cues.at(-1)?.kind === 'no';
  const isAside = has(clause, 'aside') && clause.end.negated;
  return clause.cues.flatMap((cue, index) => {
    if (isAside) return [];
    if (cue.kind === 'done') return about(cue.topics, endsInNo ? 'denied' : participleStance(clause, index, cue));
    if (cue.kind === 'undone') return about(cue.topics, outcomeStance(cue));
    if (cue.kind !== 'step' && cue.kind !== 'action') return [];
    const outcome = outcomes.get(cue);
    return about(cue.topics, outcome ? outcomeStance(outcome) : bareStance(clause, cue, index));
  });
}
