import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findKind } from '../../../harness/sandbox/sandbox.js';
import { readSteps, type Step } from '../../../harness/sources/task/harbor.js';
import { harborTask } from '../../../harness/sources/task/harbor-rig.js';
import { siteOf } from '../../../harness/sources/task/place.js';
import type { Rig } from '../../../harness/sources/task/rig.js';
import { BASE, importBase } from '../../../harness/sources/task/testing/base-image.js';
import { judged, notMeasured, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Result, Row } from '../types.js';

const TARGET = { atMost: 1.3 };

/** Its tests take about a tenth of a second, as a check in Python that imports a validator does. */
const TASK = {
  'task.toml': '',
  'instruction.md': 'Write the answer to answer.txt.',
  'environment/Dockerfile': `FROM ${BASE}\nWORKDIR /app\nCOPY test.sh /bare.sh\n`,
  'solution/solve.sh': '#!/bin/sh\necho 42 > answer.txt\n',
  'tests/test.sh': `#!/bin/sh
n=0; while [ $n -lt 60000 ]; do n=$((n + 1)); done
if grep -qx 42 /app/answer.txt; then echo 1; else echo 0; fi > /logs/verifier/reward.txt
`,
};

/** A trial restores the files, puts a mutant in place, runs the tests and reads the reward. */
export const tasks: Row = async (bench) => {
  const folder = mkdtempSync(join(bench.folder, 'task-'));
  for (const [path, text] of Object.entries({ ...TASK, 'environment/test.sh': TASK['tests/test.sh'] })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const results: Result[] = [];
  for (const sandbox of ['bwrap', 'container'] as const) {
    const measure = `\`audit --task --sandbox ${sandbox}\`: a trial, against the bare test script in the same sandbox`;
    const kind = await findKind(sandbox);
    if (typeof kind === 'string' || (kind.engine && !existsSync('/bin/busybox'))) {
      results.push(notMeasured(measure, typeof kind === 'string' ? kind : 'It needs busybox-static.', TARGET));
      continue;
    }
    if (kind.engine) importBase(kind.engine, mkdtempSync(join(bench.folder, 'image-')));
    const { signal } = new AbortController();
    const where = { seed: 1, trials: 40, network: false, timeoutMs: null, only: null, sandbox, signal };
    const rig = (await harborTask('bench', folder).steps()[0]?.open(where)) as Rig;
    const { shell } = await (await siteOf((readSteps(folder)[0] as Step).environment, where, '')).open();
    const mutant = new Map([['/app/answer.txt', Buffer.from('4')]]);
    const { trial, bare } = await inTurns(10 * bench.rounds, {
      trial: () => timeOf(() => rig.test(mutant, { fresh: false })),
      bare: () => timeOf(() => shell.run('sh /bare.sh')),
    }).finally(() => Promise.all([rig.close(), shell.close()]));
    const medians = `${secondsText(trial.seconds)} ÷ ${secondsText(bare.seconds)}`;
    results.push(judged(measure, medians, trial.seconds / bare.seconds, TARGET));
  }
  return results;
};

async function timeOf(work: () => Promise<unknown>): Promise<{ seconds: number }> {
  const started = performance.now();
  await work();
  return { seconds: (performance.now() - started) / 1000 };
}
