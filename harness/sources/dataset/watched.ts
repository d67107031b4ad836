// Gives the calls of a grader that asks a model to the checks that every judge gets.
import type { ObservedCall } from '../../audit/judging/model-faults.js';
import type { Counterexample, Injected } from '../../audit/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import { earnsAsMuch, GOLD } from './marks.js';
import { contextOf } from './rows.js';
import type { Call, CallsLine, RowRecord } from './types.js';

/** The checks compare calls with each other, so they are given the first of them and not the whole data set's. */
const MAX_CALLS = 500;

/** Kinds of answer that any judge must refuse, whatever the task. */
const SETTLED = ['unrelated', 'other-gold', 'non-answer'];

export type WatchedCall = ObservedCall & { call: Call; record: RowRecord };

export interface Watched {
  add(line: CallsLine): void;
  /** All the model calls so far, without retries and injected faults. */
  modelCalls: number;
  /** A score of `bar` or more counts as a pass. */
  callsAt(bar: number): WatchedCall[];
}

export function createWatched(path: string[]): Watched {
  const records = new Map<number, RowRecord>();
  const lines: CallsLine[] = [];
  const watched: Watched = {
    modelCalls: 0,
    add(line) {
      if (line.exchanges === undefined) return;
      watched.modelCalls += line.exchanges.filter(({ attempt, injected }) => attempt === 1 && !injected).length;
      if (line.stage === 'infer' || (lines.length >= MAX_CALLS && line.stage !== 'fault')) return;
      for (const record of line.rows) records.set(record.row, record);
      lines.push(line);
    },
    callsAt: (bar) =>
      lines.flatMap(({ calls: [call], exchanges = [], result: said, injected }): WatchedCall[] => {
        const record = call && records.get(call.row);
        if (!call || !record || !said) return [];
        const expect = call.kind === GOLD ? 'pass' : 'fail';
        const settled = call.kind === GOLD || (SETTLED.includes(call.kind) && call.completion.length > 3);
        const verdict = earnsAsMuch(call.score, bar) ? 'pass' : 'fail';
        const result: VerifierResult = said.score === undefined ? said : { verdict };
        const context = contextOf(record, path);
        const cite = () => counterexampleOf(record, call, record.gold.text, expect, result.verdict);
        const sample = {
          expect,
          artifact: call.completion,
          context,
          settled,
          extra: !settled,
          result,
          exchanges,
        } as const;
        return [{ ...sample, injected: injected as Injected | undefined, cite, call, record }];
      }),
  };
  return watched;
}

/** Its context is the gold alone, since a row may be long. The lines that reproduce a finding hold the rest. */
export function counterexampleOf(
  { row, gold }: RowRecord,
  { completion, error }: Pick<Call, 'completion' | 'error'>,
  good: string,
  expect: Counterexample['expect'],
  verdict: Counterexample['verdict'],
): Counterexample {
  const said = error === undefined ? {} : { reason: error };
  return { control: `row-${row}`, artifact: completion, context: { gold: gold.text }, good, expect, verdict, ...said };
}
