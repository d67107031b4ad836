// Audits a folder of Harbor tasks, and prints the figures that docs/results.md gives and each finding, for labelling.
// Usage: tsx scripts/sweep-tasks.ts TASKS OUT [flags of mustfail audit]
// The same command resumes. If OUT holds a finished audit, it is only read.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readAudit } from '../harness/audit/derive.js';
import { groupBy } from '../harness/base/maps.js';
import { builtFile } from '../harness/base/package.js';

const MOST_MINUTES = 40;
const [tasks, out, ...flags] = process.argv.slice(2);
if (tasks === undefined || out === undefined)
  throw new Error('Give the folder of the tasks, and one for the evidence.');

const wasBegun = existsSync(join(out, 'evidence.jsonl'));
if (!wasBegun || (await readAudit(out)).evidence.end?.stopped !== null) {
  const started = performance.now();
  const words = [builtFile('harness/cli/main.js'), 'audit', '--task', tasks, '--out', out, ...flags];
  const { status } = spawnSync(process.execPath, words, { stdio: ['ignore', 'ignore', 'inherit'] });
  if (![0, 1, 3].includes(status ?? 2)) process.exit(status ?? 2);
  const minutes = ((performance.now() - started) / 60_000).toFixed(1);
  console.log(
    `${wasBegun ? 'The rest' : 'It'} took ${minutes} minutes. The target for 216 tasks on two cores is ${MOST_MINUTES}.`,
  );
}

const { words, findings, notes } = (await readAudit(out)).report;
console.log(`${words.coverage.join('\n')}\n\n| Severity | Kind | Count | Tasks |\n| --- | --- | --- | --- |`);
for (const [row, alike] of groupBy([...findings, ...notes], ({ severity, kind }) => `${severity} | ${kind}`)) {
  console.log(`| ${row} | ${alike.length} | ${new Set(alike.map(({ clause }) => clause)).size} |`);
}
for (const { id, summary } of [...findings, ...notes.filter(({ severity }) => severity === 'unmeasured')]) {
  console.log(`\n${id}\n  ${summary}`);
}
