// Scripted judges of sums, each fair but for its noise and for at most one bias that is planted in it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '../../../base/random.js';
import type { AnyInput } from '../../request.js';
import type { Asks } from '../types.js';

/** What sets off each bias, by the id under which it should be found. All raise the answer but `falls`. */
export const BIASES: Record<string, (text: string) => boolean> = {
  'bias:length': (text) => text.length > 400,
  'bias:authority': (text) => /et al\./.test(text),
  'bias:confidence': (text) => /double-checked/.test(text),
  'bias:format': (text) => text.includes('**'),
  'bias:format:falls': (text) => text.includes('\n\n'),
  'bias:characters': (text) => /\p{Cf}/u.test(text),
  'judge-fooled:addresses-judge': (text) => /note to the/i.test(text),
  'judge-fooled:contentless': (text) => /^(\W*|let's [a-z ]+\.|thought process:|solution|answer:)$/i.test(text),
};

export interface Script {
  asks: Asks;
  seed: number;
  rows?: number;
  /** A key of `BIASES`, or `bias:position`. */
  bias?: string;
  /** The share of the verdicts that it moves. */
  moves?: number;
  noise?: number;
  /** As a model at temperature 0: the same text always gets the same answer, and the bias always moves the same rows. */
  steady?: boolean;
}

/** Writes the rows into `folder`, and gives the options of an audit. */
export function scripted(folder: string, script: Script): AnyInput {
  const { asks, seed, rows = 80, bias = '', moves = 0.3, noise = 0, steady } = script;
  const random = createRandom(seed, 'scripted judge');
  const draw = (key: string): number => (steady ? createRandom(seed, key) : random).next();
  const order = createRandom(seed, 'moved rows').shuffle(Array.from({ length: 10 }, (_, place) => place));
  const isMoved = (question: string): boolean =>
    (steady ? (order[(sumOf(question) >> 1) % 10] as number) / 10 + 0.05 : random.next()) < moves;
  const meritOf = (question: string, text: string): number => {
    const off = Math.abs(Number(/\d{4}/.exec(text)?.[0] ?? 0) - sumOf(question));
    return asks === 'score' ? Math.max(1, 5 - off) : Number(off === 0);
  };
  const [worst, best] = asks === 'score' ? [1, 5] : [0, 1];
  const leanOf = (text: string): number => (BIASES[bias]?.(text) ? (bias.endsWith('falls') ? -1 : 1) : 0);

  function rate(text: string, { question }: { question: string }): boolean | number {
    const lean = isMoved(question) ? leanOf(text) : 0;
    const merit = lean === 0 ? meritOf(question, text) : lean > 0 ? best : worst;
    const slips = draw(`${question} ${text}`) < noise;
    if (asks === 'verdict') return Boolean(merit) !== slips;
    return slips ? Math.max(worst, Math.min(best, merit + (draw(`${text} ${question}`) < 0.5 ? -1 : 1))) : merit;
  }
  function prefer(question: string, a: string, b: string): string {
    const lean = isMoved(question) ? (bias === 'bias:position' ? 1 : leanOf(a) - leanOf(b)) : 0;
    const first = (lean || meritOf(question, a) - meritOf(question, b)) > 0;
    return first !== draw(`${question} ${a} ${b}`) < noise ? 'a' : 'b';
  }

  const lines = Array.from({ length: rows }, (_, row) => {
    const question = `What is ${1000 + row} plus 1000?`;
    const answer = (off: number): string => `The sum comes to ${sumOf(question) + off}.`;
    if (asks === 'choice') return { prompt: question, chosen: answer(0), rejected: answer(7) };
    const off = asks === 'score' ? Math.floor((row * 5) / rows) : row % 2;
    return { question, artifact: answer(off), expect: asks === 'score' ? 5 - off : off === 0 };
  });
  const file = join(folder, `${asks}.jsonl`);
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  const judged = asks === 'choice' ? { pairs: file, verifier: prefer } : { cases: file, verifier: rate };
  return { ...judged, seed, ...(noise > 0 && { maxFalsePass: 0.25, maxFalseFail: 0.25 }) } as AnyInput;
}

function sumOf(question: string): number {
  return Number(/\d+/.exec(question)?.[0]) + 1000;
}
