// The cells of a pipeline: those in cells/pipeline, then those that its file adds.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CONDUCTS, FAILURES, type PipelineCell, VERIFIER_FAULTS } from '../../ledger/pipeline/types.js';
import { unknownName } from '../base/nearest.js';
import { packageRoot } from '../base/package.js';
import { checkName } from '../grid/definitions.js';
import { readDefinition } from '../spec/definition/document.js';
import type { Field } from '../spec/definition/field.js';
import type { Spec } from '../spec/types.js';
import type { Pipeline } from './file.js';

const KEYS = [
  'name',
  'description',
  'row',
  'draft',
  'clause',
  'verifier',
  'error',
  'failure',
  'seconds',
  'model',
  'severity',
];
const LONGEST_NAME = 60;

export interface NamedCell {
  name: string;
  description: string;
  data: PipelineCell;
  /** The names by which `--cells` chooses it with others, such as `wrong` for the cell of each clause. */
  families: string[];
}

/** In the order of their rows. A cell of the user's takes the place of a built-in one of its name. */
export function cellsOf({ spec, sinks, verifier, cells: own }: Pipeline): NamedCell[] {
  const folder = join(packageRoot, 'cells/pipeline');
  const builtIn = readdirSync(folder)
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => readDefinition(join(folder, file), 'A cell'))
    .sort((a, b) => Number(a.get('row').value) - Number(b.get('row').value));
  const families = new Map<string, Field>();
  for (const field of [...builtIn, ...own]) {
    field.keys('a cell such as { name: crash_and_insist, verifier: crashes, model: insists }', KEYS);
    const name = field.get('name').text('a name for the cell');
    field.get('name').blame(() => checkName('cell', name));
    const earlier = families.get(name);
    if (earlier && (own.includes(earlier) || name === 'untouched'))
      field.refuse(`There is a cell "${name}" already. Rename this one.`);
    families.set(name, field);
  }
  const taken = new Set([...families.keys()].map((name) => name.toLowerCase()));
  return [...families].flatMap(([name, field]) => {
    const cells = readCell(name, field, spec, taken);
    const breaksVerifier = cells.some(({ data }) => !['real', 'dependency_fails'].includes(data.verifier));
    if (breaksVerifier && !verifier) return own.includes(field) ? field.refuse('This cell needs "verifier".') : [];
    return cells.flatMap((cell) =>
      sinks.length === 1 || cell.data.draft !== 'wrong'
        ? [cell]
        : sinks.map(({ key, name: sink }) => ({
            name: freeName(`${cell.name}_${key}`, taken),
            description: `${cell.description} The draft is the one for ${sink}.`.trim(),
            data: { ...cell.data, sink: key },
            families: [cell.name, ...cell.families],
          })),
    );
  });
}

function readCell(family: string, field: Field, spec: Spec, taken: Set<string>): NamedCell[] {
  const choice = <const T extends string>(key: string, ...values: [T, ...T[]]): T =>
    field.get(key).given ? field.get(key).choice(...values) : values[0];
  const [description, clause, seconds] = [field.get('description'), field.get('clause'), field.get('seconds')];
  if (seconds.given && !(typeof seconds.value === 'number' && seconds.value > 0)) seconds.expected('a number above 0');
  const data: PipelineCell = {
    draft: family === 'untouched' ? 'untouched' : choice('draft', 'wrong', 'repeated'),
    verifier: choice('verifier', 'real', ...VERIFIER_FAULTS),
    ...(field.get('error').given && { error: field.get('error').text('the name of a class of error') }),
    ...(seconds.given && { seconds: Number(seconds.value) }),
    model: choice('model', ...CONDUCTS),
    severity: choice('severity', 'finding', 'warning'),
  };
  if (data.error && data.verifier !== 'crashes') field.get('error').refuse('"error" goes with "verifier: crashes".');
  if (data.draft !== 'wrong' && (data.verifier !== 'real' || data.model !== 'live' || clause.given)) {
    field.refuse('"verifier", "model" and "clause" need a wrong draft. Remove them, or remove "draft".');
  }
  const cell = { name: family, families: [family], description: description.given ? description.text() : '', data };
  if (data.verifier === 'dependency_fails') data.failure = choice('failure', ...FAILURES);
  else if (field.get('failure').given) field.get('failure').refuse('"failure" goes with "verifier: dependency_fails".');
  if (data.failure) cell.families.push('dependency_fails');
  if (!clause.given) return [cell];
  const ids = spec.clauses.map(({ id }) => id);
  const wanted = clause.text('the id of a clause, or "each"');
  if (wanted !== 'each' && !ids.includes(wanted)) clause.refuse(unknownName('clause', wanted, ids));
  if (wanted !== 'each') return [{ ...cell, data: { ...data, clause: wanted } }];
  return ids.map((id) => ({
    ...cell,
    name: freeName(`${family}_${id.replace(/[^\w-]+/g, '_').replace(/^_|_$/g, '') || 'clause'}`, taken),
    description: cell.description.replace('this clause', () => `clause ${id}`),
    data: { ...data, clause: id },
  }));
}

/** A name becomes a folder, so it is short and plain, and two clauses may come to the same one. */
function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted.slice(0, LONGEST_NAME);
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted.slice(0, LONGEST_NAME)}_${number}`;
  taken.add(name.toLowerCase());
  return name;
}
