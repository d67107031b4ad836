import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../../harness/base/package.js';
import { createRandom } from '../../../harness/base/random.js';
import { readLog } from '../../../harness/evidence/folder.js';
import type { CallsLine } from '../../../harness/sources/dataset/types.js';
import { type Command, mustfail, timed, weighed } from '../processes.js';
import { judged, notMeasured, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Bench, Result, Row } from '../types.js';

export const GRADERS = join(packageRoot, 'scripts/bench/programs/graders.py');
const [FEW, MANY] = [10_000, 100_000];
const ROWS_FOR_MATH_VERIFY = 2000;

/** An audit over a data set of numbers. math-verify needs the environment that `scripts/graders/install.sh` makes. */
export const dataset: Row = async (bench) => {
  const [fewRows, manyRows] = [writeRows(bench, FEW), writeRows(bench, MANY)];
  const { few, many } = await inTurns(bench.rounds, {
    few: () => weighed(bench, auditOf(bench, fewRows, 'trivial')),
    many: () => weighed(bench, auditOf(bench, manyRows, 'trivial')),
  });
  let calls = 0;
  for (const _ of callsIn(bench, manyRows)) calls += 1;
  const times = `${secondsText(many.seconds)} ÷ ${secondsText(few.seconds)}`;
  const memories = `${many.mebibytes.toFixed(0)} MiB ÷ ${few.mebibytes.toFixed(0)} MiB`;
  return [
    judged(
      'Data set audit: calls of a trivial Python grader a second',
      `${calls.toLocaleString('en-US')} calls in ${secondsText(many.seconds)}`,
      calls / many.seconds / 1000,
      { atLeast: 10, unit: ' thousand' },
    ),
    judged('Data set audit: time of 100,000 rows ÷ 10,000', times, many.seconds / few.seconds, { atMost: 11 }),
    judged('Data set audit: memory of 100,000 rows ÷ 10,000', memories, many.mebibytes / few.mebibytes, {
      atMost: 1.5,
    }),
    await againstBareLoop(bench),
  ];
};

async function againstBareLoop(bench: Bench): Promise<Result> {
  const [measure, target] = [
    'Data set audit with math-verify ÷ a bare Python loop over the same calls',
    { atMost: 1.3 },
  ];
  const environments = process.env.MUSTFAIL_GRADERS;
  if (!environments) return notMeasured(measure, 'MUSTFAIL_GRADERS is not set', target);
  const python = join(environments, 'current/bin/python');
  const rows = writeRows(bench, ROWS_FOR_MATH_VERIFY);
  const callsFile = join(bench.folder, 'calls.json');
  const { ours, bare } = await inTurns(bench.rounds, {
    ours: () => timed(bench, [...auditOf(bench, rows, 'math_verify'), '--python', python]),
    bare() {
      writeFileSync(callsFile, JSON.stringify([...callsIn(bench, rows)]));
      return timed(bench, [python, GRADERS, callsFile]);
    },
  });
  return judged(
    measure,
    `${secondsText(ours.seconds)} ÷ ${secondsText(bare.seconds)}`,
    ours.seconds / bare.seconds,
    target,
  );
}

/** Rows of about the size of GSM8K's. */
export function writeRows({ folder }: Bench, count: number): string {
  const random = createRandom(1, 'benchmark rows');
  const file = join(folder, `rows-${count}.jsonl`);
  const rows = Array.from({ length: count }, (_, index) => {
    const answer = String(random.integer(0, 10 ** random.integer(1, 5)));
    return `${JSON.stringify({ question: `Question ${index}. ${'How many are left? '.repeat(24)}`, answer })}\n`;
  });
  writeFileSync(file, rows.join(''));
  return file;
}

function auditOf({ folder }: Bench, rows: string, grader: string): Command {
  const out = join(folder, 'audit');
  rmSync(out, { recursive: true, force: true });
  return mustfail('audit', '--dataset', rows, '--gold', 'answer', '--verifier', `${GRADERS}#${grader}`, '--out', out);
}

/** The completion and the gold of each call that the last audit made over these rows. */
function* callsIn({ folder }: Bench, rows: string): Generator<[string, string]> {
  const golds = Array.from(readFileSync(rows, 'utf8').matchAll(/"answer":"(\d+)"/g), ([, gold]) => gold);
  for (const { value } of readLog(join(folder, 'audit/evidence.jsonl'))) {
    const { calls = [] } = (value as { line?: Partial<CallsLine> }).line ?? {};
    for (const { row, completion } of calls) yield [completion, golds[row - 1] as string];
  }
}
