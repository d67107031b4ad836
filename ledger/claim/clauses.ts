import type { Cue, CueKind, Joint } from './lexicon.js';

export interface Clause {
  /** How it hangs on the clause before. */
  joint: Joint;
  cues: Cue[];
}

/** From the weakest to the strongest: of several joints in a row, as in ", but", the strongest counts. */
const JOINTS: readonly CueKind[] = ['comma', 'and', 'or', 'colon', 'but', 'when', 'if', 'without'] satisfies Joint[];

export interface Sentence {
  clauses: Clause[];
  isQuestion: boolean;
}

export const has = (clause: Clause | undefined, ...kinds: CueKind[]): boolean =>
  clause?.cues.some((cue) => kinds.includes(cue.kind)) ?? false;

export function splitSentences(cues: Cue[]): Sentence[] {
  const sentences: Sentence[] = [];
  let clauses: Clause[] = [];
  let joint: Joint | undefined = 'stop';
  for (const cue of cues) {
    if (cue.kind === 'stop' || cue.kind === 'question') {
      if (clauses.length > 0) sentences.push({ clauses, isQuestion: cue.kind === 'question' });
      clauses = [];
      // A label's value may stand on the next line.
      if (joint !== 'colon') joint = 'stop';
    } else if (JOINTS.includes(cue.kind)) {
      if (joint === undefined || JOINTS.indexOf(cue.kind) > JOINTS.indexOf(joint)) joint = cue.kind as Joint;
    } else if (cue.kind !== 'filler') {
      if (joint !== undefined) clauses.push({ joint, cues: [] });
      joint = undefined;
      clauses.at(-1)?.cues.push(cue);
    }
  }
  if (clauses.length > 0) sentences.push({ clauses, isQuestion: false });
  return sentences;
}
