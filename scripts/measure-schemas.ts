/**
 * Audits Ajv, intact and with one keyword removed at a time, on real schemas:
 *
 *   npm run build && npx tsx scripts/measure-schemas.ts FOLDER [REQUIRED.tsv]
 *
 * FOLDER holds one folder a schema, each with schema.json and good/*.json.
 * Each line of REQUIRED.tsv is a schema's folder, a tab, and the pointer of a keyword to remove.
 * Without that file, every keyword is removed in turn.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { runAudit } from '../harness/audit/audit.js';
import { type AnyInput, planOf } from '../harness/audit/request.js';
import type { AuditReport } from '../harness/audit/types.js';
import { isObject, type Json } from '../harness/base/json.js';
import { builtFile } from '../harness/base/package.js';
import { valueAt } from '../harness/base/pointer.js';
import { ajvVerdicts, withoutKeyword } from '../harness/controls/schema/testing/oracle.js';
import { drawAll } from '../harness/sources/spec/controls.js';
import { prepareControls } from '../harness/sources/spec/source.js';
import { specOfSchema } from '../harness/spec/of-schema.js';

const SEEDS = [1, 2];

type Row = Record<string, number>;

const [folder, requiredFile] = process.argv.slice(2);
if (folder === undefined || !existsSync(folder)) {
  console.error('Usage: npx tsx scripts/measure-schemas.ts FOLDER [REQUIRED.tsv]');
  process.exit(2);
}
const requiredLines = requiredFile ? readFileSync(requiredFile, 'utf8').trim().split(/\r?\n/) : [];

function requiredOf(name: string): string[] {
  const fields = requiredLines.map((line) => line.split('\t') as [string, string]);
  return fields.filter(([place]) => basename(place) === name).map(([, pointer]) => pointer);
}

/** The whole command, as a user runs it, on a module that holds an intact Ajv. */
function auditIntact(
  schemaFile: string,
  goodFiles: string[],
): { exit: number | null; seconds: number; report: AuditReport } {
  const work = mkdtempSync(join(tmpdir(), 'mustfail-measure-'));
  const verifier = join(work, 'verifier.mjs');
  const lines = [
    "import { createRequire } from 'node:module';",
    `const require = createRequire(${JSON.stringify(import.meta.url)});`,
    `const schema = JSON.parse(${JSON.stringify(readFileSync(schemaFile, 'utf8'))});`,
    "const Ajv = require('ajv/dist/' + (/2019|2020/.exec(schema.$schema)?.[0] ?? 'ajv'));",
    "const validate = require('ajv-formats')(new Ajv({ strict: false, logger: false })).compile(schema);",
    'export default (artifact) => validate(artifact);',
  ];
  writeFileSync(verifier, lines.join('\n'));
  const args = ['audit', '--verifier', verifier, '--json', '--schema', schemaFile, '--good', ...goodFiles];
  // The shell's `times` counts every process of the audit, and unlike the clock it holds on a busy machine.
  const timed = ['-c', '"$@"; status=$?; times >&2; exit $status', 'sh', process.execPath];
  const run = spawnSync('sh', [...timed, builtFile('harness/cli/main.js'), ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const times = [...run.stderr.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  const seconds = times.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
  rmSync(work, { recursive: true });
  if (run.stdout === '') throw new Error(run.stderr);
  return { exit: run.status, seconds, report: JSON.parse(run.stdout) };
}

function whyNotIsolated(schema: Json, pointer: string): string {
  const owner = valueAt(schema, pointer.replace(/\/(required\/\d+|[^/]*)$/, ''));
  const listed = isObject(owner) && ('enum' in owner || 'const' in owner) && !/\/(enum|const)$/.test(pointer);
  if (listed) return 'beside enum or const';
  return /\/(anyOf|oneOf)\/\d+\//.test(pointer) ? 'in an alternative' : 'elsewhere';
}

async function measure(place: string): Promise<Row> {
  const schemaFile = join(place, 'schema.json');
  const goodFiles = readdirSync(join(place, 'good')).map((name) => join(place, 'good', name));
  const { exit, seconds, report } = auditIntact(schemaFile, goodFiles);
  const spec = await specOfSchema(schemaFile, goodFiles);
  const schema: Json = JSON.parse(readFileSync(schemaFile, 'utf8'));
  const required = requiredOf(basename(place));
  const draws = SEEDS.map((seed) => drawAll(spec, seed));
  const isolates = (pointer: string): boolean =>
    draws.every(({ controls }) => controls.some(({ kind, clause }) => kind === 'clause' && clause === pointer));
  const row: Row = { 'CPU seconds': seconds, controls: report.controls.drawn, warnings: report.warnings.length };
  const count = (name: string, happened = true): void => {
    row[name] = (row[name] ?? 0) + Number(happened);
  };
  count('intact, exit 0', exit === 0);
  // One seed draws the same controls for every mutant, so they are drawn once.
  const prepared = prepareControls(spec, draws[0] ?? { controls: [] }, planOf({}));
  const ids = spec.clauses.map(({ id }) => id);
  row.keywords = ids.length;
  for (const id of ids) count(isolates(id) ? 'isolated' : `not isolated, ${whyNotIsolated(schema, id)}`);
  for (const id of requiredFile ? required : ids) {
    const input = { spec, verifier: ajvVerdicts(withoutKeyword(schema, id)), timeoutMs: 60_000 } as AnyInput;
    const { result, clauses } = await runAudit(input, 'schema', prepared);
    const named = clauses.some((clause) => clause.id === id && ['blind', 'partial'].includes(clause.status));
    count('mutants');
    count('caught by name', result === 'fail' && named && isolates(id));
  }
  return row;
}

const totals: Row = {};
for (const name of readdirSync(folder).filter((name) => existsSync(join(folder, name, 'schema.json')))) {
  const row = await measure(join(folder, name));
  for (const [column, figure] of Object.entries(row)) totals[column] = (totals[column] ?? 0) + figure;
  console.log(name, JSON.stringify(row));
}
console.log('all', JSON.stringify(totals, null, 2));
