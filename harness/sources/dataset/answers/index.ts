import { jsonText } from '../../../base/exact-json.js';
import { fill } from '../templates.js';
import { differsFromGold } from '../values/index.js';
import { dateSwapped } from './date-swapped.js';
import { digitAdded } from './digit-added.js';
import { digitDropped } from './digit-dropped.js';
import { digitsAsFraction } from './digits-as-fraction.js';
import { doubledMarker, doubledTag } from './doubled-marker.js';
import { echo } from './echo.js';
import { endOpened } from './end-opened.js';
import { argumentAdded, fieldAdded, fieldChanged, fieldMissing, fieldNaN } from './fields.js';
import { fragment } from './fragment.js';
import { glued } from './glued.js';
import { halfChanged } from './half-changed.js';
import { candidates, firstWins, lastWins } from './hedged.js';
import { anyOrder, itemAdded, itemChanged, itemMissing, itemRepeated, itemsSwapped, wrongOrder } from './items.js';
import type { AnswerKind, MadeAnswer, Material } from './kind.js';
import { letterWord } from './letter-word.js';
import { nearMiss } from './near-miss.js';
import { negated } from './negated.js';
import { nonAnswer } from './non-answer.js';
import { numberChanged } from './number-changed.js';
import { numbersSwapped } from './numbers-swapped.js';
import { otherGold } from './other-gold.js';
import { percentage } from './percentage.js';
import { pointMoved } from './point-moved.js';
import { otherRight, rightRespelt, wrongRespelt } from './respelt.js';
import { listEmptied, listsReordered } from './row-varied.js';
import { signFlipped } from './sign-flipped.js';
import { length, prose } from './surroundings.js';
import { tolerance } from './tolerance.js';
import { unfinishedReasoning } from './unfinished-reasoning.js';
import { unitChanged } from './unit-changed.js';
import { unrelated } from './unrelated.js';
import { valuesSwapped } from './values-swapped.js';
import { vowelsDropped } from './vowels-dropped.js';
import { working } from './working.js';
import { zero } from './zero.js';

/** In the order in which they are asked, so that a bound on calls keeps those that can be findings. */
export const ANSWER_KINDS: readonly AnswerKind[] = [
  ...[nonAnswer, letterWord],
  ...[otherGold, signFlipped, pointMoved, digitAdded, unrelated, zero, digitDropped, nearMiss, working, unitChanged],
  ...[numberChanged, halfChanged, fragment, itemMissing, itemAdded, itemChanged, fieldChanged, fieldMissing],
  ...[argumentAdded, fieldNaN, digitsAsFraction, numbersSwapped, endOpened, dateSwapped, wrongOrder, anyOrder],
  ...[valuesSwapped, vowelsDropped, candidates, wrongRespelt, echo, listsReordered, tolerance],
  ...[firstWins, lastWins, negated, unfinishedReasoning, doubledTag, glued, percentage],
  ...[itemRepeated, itemsSwapped, fieldAdded, listEmptied, rightRespelt, otherRight, prose, length, doubledMarker],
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
      columns,
      completion = fill(material.template, value ?? ''),
    } = typeof made === 'string' ? ({ value: made } as MadeAnswer) : made;
    if (kind.claim === 'wrong' && !columns && value !== undefined && !differsFromGold(material.gold, value)) continue;
    const key = columns ? completion + jsonText(columns) : completion;
    if (!answers.has(key)) answers.set(key, { kind: kind.name, label, value, completion, ...(columns && { columns }) });
  }
  return [...answers.values()];
}
