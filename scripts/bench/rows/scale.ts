import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readPlan } from '../../../ledger/folder.js';
import { mustfail, program, weighed } from '../processes.js';
import { judged, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Bench, Result, Row } from '../types.js';

const [FEW, MANY] = [1000, 10_000];

type Usage = Record<'seconds' | 'mebibytes', number>;

/** The default grid on `openai` and the scripted model, with as many seeds as make up the runs. */
export const scale: Row = async (bench) => {
  const folderOf = (runs: number): string => join(bench.folder, `scale-${runs}`);
  const cells = await countCells(bench);
  const run = (runs: number): Promise<Usage> => {
    rmSync(folderOf(runs), { recursive: true, force: true });
    return runSeeds(bench, Math.round(runs / cells), folderOf(runs));
  };
  const { runFew, runMany, verifyFew, verifyMany, read } = await inTurns(bench.rounds, {
    runFew: () => run(FEW),
    runMany: () => run(MANY),
    verifyFew: () => weighed(bench, mustfail('verify', folderOf(FEW))),
    verifyMany: () => weighed(bench, mustfail('verify', folderOf(MANY))),
    read: () => weighed(bench, program('read-traces', folderOf(MANY))),
  });
  return [
    timeRatio('10,000 runs: `verify` ÷ reading, hashing and parsing', verifyMany, read, 5),
    ...growth('run', runMany, runFew),
    ...growth('verify', verifyMany, verifyFew),
  ];
};

function runSeeds(bench: Bench, seeds: number, out: string): Promise<Usage> {
  return weighed(bench, mustfail('run', '--frameworks', 'openai', '--seeds', String(seeds), '--out', out));
}

async function countCells(bench: Bench): Promise<number> {
  const out = join(bench.folder, 'one-seed');
  await runSeeds(bench, 1, out);
  return readPlan(out).cells.length;
}

function timeRatio(measure: string, a: Usage, b: Usage, atMost: number): Result {
  return judged(measure, `${secondsText(a.seconds)} ÷ ${secondsText(b.seconds)}`, a.seconds / b.seconds, { atMost });
}

function growth(command: string, many: Usage, few: Usage): Result[] {
  const measure = `\`${command}\`, 10,000 runs ÷ 1,000`;
  const memory = `${many.mebibytes.toFixed(0)} MiB ÷ ${few.mebibytes.toFixed(0)} MiB`;
  return [
    timeRatio(`${measure}: time`, many, few, 11),
    judged(`${measure}: peak memory`, memory, many.mebibytes / few.mebibytes, { atMost: 1.5 }),
  ];
}
