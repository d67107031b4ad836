// Makes the calls of a data set's audit, in steps that the evidence keeps.
import type { Caller, Session } from '../../audit/source.js';
import type { Injected } from '../../audit/types.js';
import type { Json } from '../../base/json.js';
import type { Artifact, Context } from '../../spec/types.js';
import type { ArgumentSource, Binding } from '../../verifiers/python/binding.js';
import type { PythonGrader } from '../../verifiers/python/verifier.js';
import type { VerifierResult } from '../../verifiers/types.js';
import { type Paths, pathsOfBinding, withOnly } from './given.js';
import { cellAt, contextOf } from './rows.js';
import type { Call, CallsLine, DatasetLine, RowRecord } from './types.js';
import { asWritten } from './values/number.js';
import { createWatched, type Watched } from './watched.js';

/** A kill loses the steps in flight, and each step costs a trip to Python and a write. */
const CALLS_A_STEP = 64;

export type GraderQuestion = Pick<Call, 'kind' | 'label' | 'value' | 'completion' | 'template'> & {
  record: RowRecord;
  injected?: Injected;
};

/** Gives the calls that the bound on calls allowed, in order. */
export type Ask = (questions: GraderQuestion[]) => Promise<Call[]>;

export interface Asker {
  /** The calls that may still be made. */
  left: number;
  /** Calls that are still to come, as far as that is known, for showing progress. */
  expected: number;
  /** How many calls make a step, and how many steps there have been. */
  callsAStep: number;
  steps: number;
  watched: Watched;
  /** Adds a step that makes no call. */
  note(line: DatasetLine): Promise<unknown>;
  openBlock(stage: CallsLine['stage'], binding: Binding | null): { block: number; ask: Ask };
}

export function graderOf({ verifier }: Caller): PythonGrader | undefined {
  return (verifier as { grader?: PythonGrader }).grader;
}

export function createAsker(
  session: Session<DatasetLine>,
  path: string[],
  maxCalls: number,
  inBatches: boolean,
  ofContext: Paths,
): Asker {
  const size = inBatches ? CALLS_A_STEP : 1;
  let blocks = 0;

  const asker: Asker = {
    left: maxCalls,
    expected: 0,
    callsAStep: size,
    // Two steps of an audit make no call.
    steps: 2,
    watched: createWatched(path),
    note: (line) => session.steps([line], async () => line),
    openBlock(stage, binding) {
      const block = blocks++;
      const named = new Set<number>();
      const given = [path, ...(binding ? pathsOfBinding(binding) : ofContext)];
      // Inference tries ways of calling that are then given up, and nothing is derived from its rows.
      const newRows = (own: GraderQuestion[]): RowRecord[] =>
        (stage === 'infer' ? [] : own)
          .filter(({ record: { row } }) => !named.has(row) && named.add(row))
          .map(({ record }) => ({ ...record, json: withOnly(record.json, given) }));
      const ask: Ask = async (all) => {
        const questions = all.slice(0, Math.max(0, asker.left)).map(inOwnNotation);
        asker.left -= questions.length;
        asker.expected = Math.max(0, asker.expected - questions.length);
        const items = Array.from({ length: Math.ceil(questions.length / size) }, (_, index) => {
          const own = questions.slice(index * size, (index + 1) * size);
          return { own, rows: newRows(own) };
        });
        asker.steps += items.length;
        const lines = (await session.steps(
          items,
          async ({ own, rows }, caller) => ({ block, stage, rows, ...(await callAll(own, caller, binding, path)) }),
          stage === 'infer' ? undefined : asker.steps + Math.ceil(Math.min(asker.expected, asker.left) / size),
        )) as CallsLine[];
        for (const line of lines) asker.watched.add(line);
        return lines.flatMap(({ calls }) => calls);
      };
      return { block, ask };
    },
  };
  return asker;
}

function inOwnNotation(question: GraderQuestion): GraderQuestion {
  // A call that is made again with an injected fault has been turned already.
  const { record, completion, injected } = question;
  return record.gold.decimalComma && !injected
    ? { ...question, completion: asWritten(record.gold, completion) }
    : question;
}

/** Only a Python grader takes several questions at once. */
export async function callAll(questions: GraderQuestion[], caller: Caller, binding: Binding | null, path: string[]) {
  const grader = graderOf(caller);
  if (grader && binding) {
    const graded = questions.map(({ completion, record: { json, gold } }) => ({
      completion,
      json,
      final: gold.aliases ? [gold.text, ...gold.aliases] : asWritten(gold),
    }));
    const { result, exchanges } = await caller.watch(
      () => grader.grade(graded, binding, caller.timeoutMs),
      questions[0]?.injected,
    );
    const calls = result.map((each, index) => callOf(questions[index] as GraderQuestion, each, each.lost));
    return { calls, ...(exchanges && { exchanges, result: result[0], injected: questions[0]?.injected }) };
  }
  const [question] = questions as [GraderQuestion];
  const { completion, record, injected } = question;
  const context = contextOf(record, path);
  const given = binding?.arguments.map(({ source }) => argumentOf(source, completion, context));
  const [first = completion, second = given ? null : context] = given ?? [];
  const startedAt = performance.now();
  const { result, exchanges } = await caller.ask(first as Artifact, completion, second as Context, injected);
  // A timer may fire a moment early.
  const timedOut = result.verdict === 'error' && performance.now() - startedAt > caller.timeoutMs * 0.95;
  return { calls: [callOf(question, result, timedOut)], ...(exchanges && { exchanges, result, injected }) };
}

/** What a module gets, if it is not called as a verifier is. */
function argumentOf(source: ArgumentSource, completion: string, context: Context): Json {
  if (source.from === 'completion') return completion;
  if (source.from === 'column') return cellAt(context, source.path);
  if (source.from !== 'record') return context;
  const fields = Object.entries(source.fields);
  return Object.fromEntries(fields.map(([name, field]) => [name, argumentOf(field, completion, context)]));
}

function callOf(question: GraderQuestion, result: VerifierResult, lost = false): Call {
  const { record, kind, label, value, completion, template } = question;
  const score = result.score ?? (result.verdict === 'error' ? null : Number(result.verdict === 'pass'));
  const call: Call = { row: record.row, kind, label, value, completion, template, score };
  if (score !== null) return call;
  const mend = result.readableAs?.startsWith('/') ? ` To read a field, give --verdict ${result.readableAs}.` : '';
  return {
    ...call,
    error: `${result.reason}${mend}`,
    ...(lost && { lost }),
    ...(result.readableAs === 'throws' && { skipped: true }),
  };
}
