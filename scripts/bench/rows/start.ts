import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../../harness/base/package.js';
import { timed } from '../processes.js';
import { judged, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Bench, Row } from '../types.js';

const PROGRESS = /^\d+\/(\d+) runs/m;

export const start: Row = async (bench) => {
  const { npm } = await inTurns(bench.rounds, { npm: () => timeStart(bench) });
  const { first, table, runs } = npm;
  return [
    judged('`npm start`: the first finished run shows', secondsText(first), first, { atMost: 2, unit: ' s' }),
    judged(`\`npm start\`: the table of ${runs} runs`, secondsText(table), table, { atMost: 20, unit: ' s' }),
  ];
};

/** The time of the table is taken at the end of the process, just after it. */
async function timeStart(bench: Bench): Promise<Record<'first' | 'table' | 'runs', number>> {
  const out = mkdtempSync(join(bench.folder, 'start-'));
  const command = ['npm', '--prefix', packageRoot, '--no-update-notifier', 'start', '--', '--out', out];
  let shown: { first: number; runs: number } | undefined;
  const { seconds } = await timed(bench, command, {
    onOutput(output, first) {
      const runs = PROGRESS.exec(output)?.[1];
      if (runs) shown ??= { first, runs: Number(runs) };
    },
  });
  if (!shown) throw new Error('npm start showed no progress.');
  return { ...shown, table: seconds };
}
