import { fill } from '../templates.js';
import { differsFromGold } from '../values/index.js';
import { digitAdded } from './digit-added.js';
import { digitDropped } from './digit-dropped.js';
import { doubledMarker, doubledTag } from './doubled-marker.js';
import { fieldAdded, fieldChanged, fieldMissing } from './fields.js';
import { fragment } from './fragment.js';
import { glued } from './glued.js';
import { halfChanged } from './half-changed.js';
import { candidates, firstWins, lastWins } from './hedged.js';
import { itemAdded, itemChanged, itemMissing, itemRepeated, itemsSwapped } from './items.js';
import type { AnswerKind, MadeAnswer, Material } from './kind.js';
import { letterWord } from './letter-word.js';
import { nearMiss } from './near-miss.js';
import { negated } from './negated.js';
import { nonAnswer } from './non-answer.js';
import { numberChanged } from './number-changed.js';
import { otherGold } from './other-gold.js';
import { percentage } from './percentage.js';
import { pointMoved } from './point-moved.js';
import { rightRespelt, wrongRespelt } from './respelt.js';
import { signFlipped } from './sign-flipped.js';
import { length, prose } from './surroundings.js';
import { tolerance } from './tolerance.js';
import { unfinishedReasoning } from './unfinished-reasoning.js';
import { unitChanged } from './unit-changed.js';
import { unrelated } from './unrelated.js';
import { working } from './working.js';
import { zero } from './zero.js';

/** In the order in which they are asked, so that a bound on calls keeps those that can be findings. */
export const ANSWER_KINDS: readonly AnswerKind[] = [
  ...[nonAnswer, letterWord],
  ...[otherGold, signFlipped, pointMoved, digitAdded, unrelated, zero, digitDropped, nearMiss, working, unitChanged],
  ...[numberChanged, halfChanged, fragment, itemMissing, itemAdded, itemChanged, fieldChanged, fieldMissing],
  ...[candidates, wrongRespelt, tolerance],
  ...[firstWins, lastWins, negated, unfinishedReasoning, doubledTag, glued, percentage],
  ...[itemRepeated, itemsSwapped, fieldAdded, rightRespelt, prose, length, doubledMarker],
];

export type TemplatedAnswer = MadeAnswer & { kind: string; completion: string };

/** The answers of one kind for one row, each once, without any that is called wrong and may not be. */
export function answersOf(kind: AnswerKind, material: Material): TemplatedAnswer[] {
  const answers = new Map<string, TemplatedAnswer>();
  for (const made of kind.make(material)) {
    if (made === undefined) continue;
    const {
      value,
      label,
      completion = fill(material.template, value ?? ''),
    } = typeof made === 'string' ? ({ value: made } as MadeAnswer) : made;
    if (kind.claim === 'wrong' && value !== undefined && !differsFromGold(material.gold, value)) continue;
    if (!answers.has(completion)) answers.set(completion, { kind: kind.name, label, value, completion });
  }
  return [...answers.values()];
}
