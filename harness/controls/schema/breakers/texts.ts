import type { Json } from '../../../base/json.js';
import type { Label } from '../../labels.js';
import { makeWord } from '../synthesis/format-samples.js';
import type { Breach, Target } from './breaker.js';

/** Left out: the line break, since `$` matches before a final one in many languages and not in JavaScript. */
const STRANGERS = [...'x7_-!% /.:@#*<\\ZA0\t\u00e9'];

const changing = (chars: string[], index: number): string[] =>
  STRANGERS.map((char) => chars.toSpliced(index, 1, char).join(''));

/** Texts one small edit away, by the edit. */
export function nearMisses(text: string): [Label, string[]][] {
  const chars = [...text];
  return [
    ['added-after', STRANGERS.map((char) => text + char)],
    ['added-before', STRANGERS.map((char) => char + text)],
    ['case-changed', [text.toUpperCase(), text.toLowerCase()]],
    ['last-dropped', [chars.slice(0, -1).join('')]],
    ['last-changed', changing(chars, chars.length - 1)],
    ['first-changed', changing(chars, 0)],
    ['first-dropped', [chars.slice(1).join('')]],
    ['violation-in-middle', changing(chars, chars.length >> 1)],
  ];
}

function textAt({ value, draft }: Target): string {
  return typeof value === 'string' ? value : String(draft({ also: { type: 'string' } }) ?? '');
}

export function* breakPattern(target: Target): Generator<Breach> {
  const { random, firstOf, search } = target;
  const text = textAt(target);
  const word = makeWord(random);
  // A text that is wrong from its first character comes first: a near miss may set a slow pattern backtracking.
  const unlike = firstOf([`!${word} ?`, word, '!', '', '\n']);
  yield ['value-replaced', unlike];
  for (const [label, texts] of nearMisses(text)) yield [label, firstOf(texts)];
  const stretched = [2, 20, 400].map((times) => text.repeat(text.length > 500 ? 2 : times));
  yield [
    'edited',
    firstOf([...stretched, `${text}_${word}`, `${text}\n${word}`]) ?? search({ also: { type: 'string' } }),
  ];
}

/** Validators differ at the edges of a format, so these values are plainly not of it. */
export function* breakFormat(target: Target): Generator<Breach> {
  const { argument, random, firstOf, search } = target;
  if (argument === 'int32' || argument === 'int64') return yield ['bad-format', firstOf([2 ** 32, -(2 ** 32), 1.5])];
  const text = textAt(target);
  const flaw = '% (\\ ';
  const spoilt = [0, text.length >> 1].map((at) => text.slice(0, at) + flaw + text.slice(at + flaw.length));
  const values: Json[] = [
    `${makeWord(random)} ${flaw}`,
    `${text} ${flaw}`,
    ...spoilt,
    text.replace(/\d/g, '9'),
    '(',
    '',
  ];
  yield ['bad-format', firstOf(values) ?? search({ also: { type: 'string' } })];
}
