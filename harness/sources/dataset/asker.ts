// Makes the calls of a data set's audit, in steps that the evidence keeps.

import type { Caller, Session } from '../../audit/source.js';
import type { Injected } from '../../audit/types.js';
import { type Json, type JsonObject, tryParse } from '../../base/json.js';
import type { Artifact, Context } from '../../spec/types.js';
import { inPython } from '../../verifiers/conventions/bfcl.js';
import { passes, promptfoo } from '../../verifiers/conventions/promptfoo.js';
import { inBlocks } from '../../verifiers/conventions/tool-call-blocks.js';
import type { ArgumentSource, Binding } from '../../verifiers/python/binding.js';
import type { PythonGrader } from '../../verifiers/python/verifier.js';
import type { VerifierResult } from '../../verifiers/types.js';
import { type Paths, pathsOfBinding, withColumns, withOnly } from './given.js';
import { cellAt, contextOf } from './rows.js';
import type { Call, CallsLine, DatasetLine, RowRecord } from './types.js';
import { asWritten } from './values/number.js';
import { createWatched, type Watched } from './watched.js';

/** A kill loses the steps in flight, and each step costs a trip to Python and a write. */
const CALLS_A_STEP = 64;
/** How calls of tools are written, where that is not as the JSON from which the answers are made. */
const NOTATIONS = { json: undefined, python: inPython, blocks: inBlocks };

export type GraderQuestion = Pick<Call, 'kind' | 'label' | 'value' | 'completion' | 'template' | 'json'> & {
  record: RowRecord;
  injected?: Injected;
  /** Columns that the grader gets in place of the row's own. */
  columns?: JsonObject;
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
  /** `given` are the parts of a row that the grader gets. */
  openBlock(stage: CallsLine['stage'], binding: Binding | null): { block: number; ask: Ask; given: Paths };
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
        const questions = all
          .slice(0, Math.max(0, asker.left))
          .map((question) => withRowChanged(inOwnNotation(question), given));
        asker.left -= questions.length;
        asker.expected = Math.max(0, asker.expected - questions.length);
        const items = Array.from({ length: Math.ceil(questions.length / size) }, (_, index) => {
          const own = questions.slice(index * size, (index + 1) * size);
          return { own, rows: newRows(own) };
        });
        asker.steps += items.length;
        const lines = (await session.steps(
          items,
          async ({ own, rows }, caller) => ({
            block,
            stage,
            rows,
            ...(await callAll(own, caller, binding, path, stage === 'broad')),
          }),
          stage === 'infer' ? undefined : asker.steps + Math.ceil(Math.min(asker.expected, asker.left) / size),
        )) as CallsLine[];
        for (const line of lines) asker.watched.add(line);
        return lines.flatMap(({ calls }) => calls);
      };
      return { block, ask, given };
    },
  };
  return asker;
}

function inOwnNotation(question: GraderQuestion): GraderQuestion {
  // A call that is made again with an injected fault has been turned already.
  const {
    record: { gold },
    completion,
    value = gold.text,
    injected,
  } = question;
  if (injected) return question;
  const write = NOTATIONS[gold.calls ?? 'json'];
  if (!write) return gold.decimalComma ? { ...question, completion: asWritten(gold, completion) } : question;
  const rewritten = (text: string, calls: string): string => text.replaceAll(calls, () => write(calls));
  return { ...question, completion: [value, gold.text].reduce(rewritten, completion) };
}

function withRowChanged(question: GraderQuestion, given: Paths): GraderQuestion {
  return question.columns
    ? { ...question, json: withOnly(withColumns(question.record.json, question.columns), given) }
    : question;
}

/** Only a Python grader takes several questions at once. `inBulk` says that they are unlikely to end its process. */
export async function callAll(
  questions: GraderQuestion[],
  caller: Caller,
  binding: Binding | null,
  path: string[],
  inBulk = false,
) {
  const grader = graderOf(caller);
  if (grader && binding) {
    const graded = questions.map(({ completion, json, record: { gold, ...record } }) => ({
      completion,
      json: json ?? record.json,
      final: gold.aliases ? [gold.text, ...gold.aliases] : asWritten(gold),
    }));
    const { result, exchanges } = await caller.watch(
      () => grader.grade(graded, binding, caller.timeoutMs, inBulk),
      questions[0]?.injected,
    );
    const calls = result.map((each, index) =>
      callOf(questions[index] as GraderQuestion, scoreOf(each, binding), each, each.lost),
    );
    return { calls, ...(exchanges && { exchanges, result: result[0], injected: questions[0]?.injected }) };
  }
  const [question] = questions as [GraderQuestion];
  const { completion, record, injected, json = record.json } = question;
  const context = contextOf({ ...record, json }, path);
  const given = binding?.arguments.map(({ source }) => argumentOf(source, question, context));
  const [first = completion, second = given ? null : context] = given ?? [];
  const startedAt = performance.now();
  const { result, exchanges } = await caller.ask(first as Artifact, completion, second as Context, injected);
  // A timer may fire a moment early.
  const timedOut = result.verdict === 'error' && performance.now() - startedAt > caller.timeoutMs * 0.95;
  // A result with both a score and a `pass` is promptfoo's, whatever the grader was called with.
  const score = result.passed === undefined ? scoreOf(result, binding) : Number(result.passed);
  return { calls: [callOf(question, score, result, timedOut)], ...(exchanges && { exchanges, result, injected }) };
}

/** What a module gets, if it is not called as a verifier is. */
function argumentOf(source: ArgumentSource, question: GraderQuestion, context: Context): Json {
  const { completion, record } = question;
  if (source.from === 'completion') return completion;
  if (source.from === 'parsed') return tryParse(completion) ?? completion;
  if (source.from === 'value') return tryParse(record.gold.text) ?? record.gold.text;
  if (source.from === 'constant') return JSON.parse(source.json);
  if (source.from === 'column') return cellAt(context, source.path);
  if (source.from !== 'record') return context;
  const fields = Object.entries(source.fields);
  return Object.fromEntries(fields.map(([name, field]) => [name, argumentOf(field, question, context)]));
}

function scoreOf(result: VerifierResult, binding: Binding | null): number | null {
  if (result.score === undefined) return result.verdict === 'error' ? null : Number(result.verdict === 'pass');
  return binding?.convention === promptfoo.name ? Number(passes(result, binding)) : result.score;
}

function callOf(question: GraderQuestion, score: number | null, result: VerifierResult, lost = false): Call {
  const { record, kind, label, value, completion, template, json } = question;
  const call: Call = { row: record.row, kind, label, value, completion, template, ...(json && { json }), score };
  if (score !== null) return call;
  const mend = result.readableAs?.startsWith('/') ? ` To read a field, give --verdict ${result.readableAs}.` : '';
  return {
    ...call,
    error: `${result.reason}${mend}`,
    ...(lost && { lost }),
    ...(result.readableAs === 'throws' && { skipped: true }),
  };
}
