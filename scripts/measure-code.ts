// Checks the weak tests that an audit of HumanEval reported against EvalPlus, of which the audit knows nothing.
// Usage: tsx scripts/measure-code.ts AUDIT_FOLDER PATH/TO/HumanEvalPlus.jsonl.gz
import { readAudit } from '../harness/audit/derive.js';
import { percent } from '../harness/base/printable.js';
import { streamTable } from '../harness/base/table-stream.js';
import { openSandbox } from '../harness/sandbox/sandbox.js';
import { pythonView } from '../harness/sandbox/view.js';
import { openPythonHost, PYTHON_FOLDER, pythonToolchain } from '../harness/sources/code/languages/python.js';
import type { Survivor } from '../harness/sources/code/types.js';

const STEPS = 10_000_000;

const [folder, file] = process.argv.slice(2);
if (folder === undefined || file === undefined)
  throw new Error('Give the folder of the audit, and the file of HumanEval+.');
const { report } = await readAudit(folder);
const survivors = report.findings.flatMap((finding) => (finding.kind === 'weak-tests' ? finding.survivors : []));
const tasks = [];
for await (const batch of streamTable(file, { columns: ['contract'] })) tasks.push(...batch.map(({ cells }) => cells));

const { program, read } = await pythonView('python3');
const host = openPythonHost(program, await openSandbox({ kind: 'bwrap', read: [...read, PYTHON_FOLDER] }));
const entry = { name: 'holds', owner: null };

/** Whether the statement raises nothing, after this program. */
async function holds(source: string, statement = ''): Promise<boolean> {
  const programs = [`${source}\ndef holds():\n    ${statement}\n`];
  const [outcomes] = await pythonToolchain(host).run({ programs, entry, inputs: [''], steps: [STEPS], seed: 1 });
  return outcomes?.[0]?.value !== undefined;
}

const [allowed, agreed] = [[] as Survivor[], [] as Survivor[]];
for (const survivor of survivors) {
  const { prompt, contract, canonical_solution: solution } = tasks[survivor.row - 1] ?? {};
  const isAllowed = await holds(`${prompt}${contract}`, survivor.input);
  const isAgreed = isAllowed && (await holds(`${prompt}${solution}`, survivor.assertion));
  if (isAllowed) allowed.push(survivor);
  if (isAgreed) agreed.push(survivor);
  else
    console.log(`row ${survivor.row}: ${isAllowed ? 'another result' : 'outside the contract'}: ${survivor.assertion}`);
}
await host.close();

const rowsOf = (some: Survivor[]): number => new Set(some.map(({ row }) => row)).size;
const share = (some: Survivor[]): string =>
  `${some.length} (${percent(some.length / survivors.length)}), on ${rowsOf(some)} tasks`;
console.log(`${survivors.length} inputs on ${rowsOf(survivors)} tasks.`);
console.log(`Within the contract: ${share(allowed)}.`);
console.log(`Of those, the assertion also holds for EvalPlus's reference: ${share(agreed)}.`);
