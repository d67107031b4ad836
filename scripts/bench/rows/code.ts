import { join, resolve } from 'node:path';
import { packageRoot } from '../../../harness/base/package.js';
import { mustfail, timed } from '../processes.js';
import { judged, notMeasured, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

const GRADER = join(packageRoot, 'scripts/bench/programs/code_grader.py');

/** The time is that of the whole audit, so it bounds mustfail's own from above. `MUSTFAIL_HUMANEVAL` names the data set. */
export const code: Row = async (bench) => {
  const [measure, target] = ['Audit of HumanEval, with a grader that only forks', { atMost: 60, unit: ' s' }];
  const file = process.env.MUSTFAIL_HUMANEVAL;
  if (!file) return [notMeasured(measure, 'MUSTFAIL_HUMANEVAL is not set', target)];
  const audit = mustfail(
    ...[
      'audit',
      '--dataset',
      resolve(file),
      '--gold',
      'canonical_solution',
      '--verifier',
      GRADER,
      '--sandbox',
      'bwrap',
    ],
    // With its findings accepted, the audit ends with 0 only if it measured all.
    ...['--baseline', 'humaneval.yaml', '--update-baseline'],
  );
  const { whole } = await inTurns(bench.rounds, { whole: () => timed(bench, audit) });
  return [judged(measure, secondsText(whole.seconds), whole.seconds, target)];
};
