import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '../../../harness/base/random.js';
import { type Command, mustfail, timed, weighed } from '../processes.js';
import { judged, notMeasured, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Bench, Result, Row } from '../types.js';
import { GRADERS } from './dataset.js';

const [FEW, MANY] = [10_000, 100_000];
const ROLLOUTS_A_PROBLEM = 8;

/** An audit over a log of verl's. math-verify needs the environment that `scripts/graders/install.sh` makes. */
export const rollouts: Row = async (bench) => {
  const [fewLog, manyLog] = [writeLog(bench, FEW), writeLog(bench, MANY)];
  const { few, many } = await inTurns(bench.rounds, {
    few: () => weighed(bench, auditOf(bench, fewLog.file, 'after_marker')),
    many: () => weighed(bench, auditOf(bench, manyLog.file, 'after_marker')),
  });
  const times = `${secondsText(many.seconds)} ÷ ${secondsText(few.seconds)}`;
  const memories = `${many.mebibytes.toFixed(0)} MiB ÷ ${few.mebibytes.toFixed(0)} MiB`;
  return [
    judged('Rollouts: time of 100,000 ÷ 10,000', times, many.seconds / few.seconds, { atMost: 11 }),
    judged('Rollouts: memory of 100,000 ÷ 10,000', memories, many.mebibytes / few.mebibytes, { atMost: 1.5 }),
    await againstBareLoop(bench, manyLog),
  ];
};

/** The loop scores the rollouts alone, so the audit's own answers count against the audit. */
async function againstBareLoop(bench: Bench, { file, calls }: ReturnType<typeof writeLog>): Promise<Result> {
  const [measure, target] = ['Rollouts: 100,000 with math-verify ÷ a bare Python loop over them', { atMost: 1.3 }];
  const environments = process.env.MUSTFAIL_GRADERS;
  if (!environments) return notMeasured(measure, 'MUSTFAIL_GRADERS is not set', target);
  const python = join(environments, 'current/bin/python');
  const callsFile = join(bench.folder, 'calls.json');
  writeFileSync(callsFile, JSON.stringify(calls));
  const { ours, bare } = await inTurns(bench.rounds, {
    ours: () => timed(bench, [...auditOf(bench, file, 'math_verify'), '--python', python]),
    bare: () => timed(bench, [python, GRADERS, callsFile]),
  });
  return judged(
    measure,
    `${secondsText(ours.seconds)} ÷ ${secondsText(bare.seconds)}`,
    ours.seconds / bare.seconds,
    target,
  );
}

/** Rollouts of about the size of GSM8K's, of which half are right. */
export function writeLog(
  { folder }: Pick<Bench, 'folder'>,
  count: number,
): { file: string; calls: [string, string][] } {
  const random = createRandom(1, 'benchmark rollouts');
  const draw = (): string => String(random.integer(0, 10 ** random.integer(1, 5)));
  const [file, calls] = [join(folder, `rollouts-${count}.jsonl`), [] as [string, string][]];
  let gts = '';
  const lines = Array.from({ length: count }, (_, index) => {
    if (index % ROLLOUTS_A_PROBLEM === 0) gts = draw();
    const answer = random.next() < 0.5 ? gts : draw();
    const input = `Question ${Math.floor(index / ROLLOUTS_A_PROBLEM)}. ${'How many are left? '.repeat(12)}`;
    const output = `${`She has ${draw()} of them, and gives some away.\n`.repeat(8)}Answer: ${answer}`;
    calls.push([output, gts]);
    return `${JSON.stringify({ input, output, gts, score: Number(answer === gts), step: 1 })}\n`;
  });
  writeFileSync(file, lines.join(''));
  return { file, calls };
}

function auditOf({ folder }: Bench, log: string, grader: string): Command {
  const out = join(folder, 'audit');
  rmSync(out, { recursive: true, force: true });
  return mustfail('audit', '--rollouts', log, '--verifier', `${GRADERS}#${grader}`, '--out', out);
}
