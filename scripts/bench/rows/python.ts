import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { packageRoot } from '../../../harness/base/package.js';
import { choosePython } from '../../../harness/verifiers/python/interpreter.js';
import { mustfail, timed } from '../processes.js';
import { judged, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';
import { GRADERS, writeRows } from './dataset.js';

const PROGRAM = join(packageRoot, 'scripts/bench/programs/python_package.py');
const ROWS = 10_000;

/** The Python package. Its audit is of a list in memory, and its time includes reading that list and starting Python. */
export const python: Row = async (bench) => {
  // A version manager's stand-in would add its own start to both sides.
  const interpreter = execFileSync(choosePython(undefined), [
    '-c',
    'import sys; print(sys.executable, end="")',
  ]).toString();
  const env = { PYTHONPATH: join(packageRoot, 'python') };
  const rows = writeRows(bench, ROWS);
  const flags = ['--dataset', rows, '--gold', 'answer', '--verifier', `${GRADERS}#trivial`, '--python', interpreter];
  const { gate } = await inTurns(bench.rounds, {
    async gate() {
      let printed = '';
      await timed(bench, [interpreter, PROGRAM, 'gate'], { env, onOutput: (output) => (printed = output) });
      return JSON.parse(printed) as Record<'ms' | 'calls', number>;
    },
  });
  const { client, command } = await inTurns(bench.rounds, {
    client: () => timed(bench, [interpreter, PROGRAM, 'audit', rows], { env }),
    command: () => timed(bench, mustfail('audit', ...flags)),
  });
  return [
    judged(
      'A delivery from Python: `verify` and `deliver`, default guards, two clauses',
      `${gate.calls.toFixed(1)} verifier calls a delivery`,
      gate.ms,
      { atMost: 10, unit: ' ms' },
    ),
    judged(
      'Data set audit of 10,000 rows from Python ÷ the command',
      `${secondsText(client.seconds)} ÷ ${secondsText(command.seconds)}`,
      client.seconds / command.seconds,
      { atMost: 1.2 },
    ),
  ];
};
