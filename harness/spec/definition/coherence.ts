import { jsonText, parseExact } from '../../base/exact-json.js';
import { unknownName } from '../../base/nearest.js';
import { CLAUSE_KINDS } from '../clause-kinds.js';
import { inputsOf } from '../create.js';
import { partsAt } from '../parts.js';
import { fillValue } from '../text/template.js';
import type { Clause, ClauseData, Example, Spec } from '../types.js';
import type { Field } from './field.js';

/** What one entry of `clauses` stands for: a schema stands for a clause a keyword. */
export interface Entry {
  id: string;
  field: Field;
  clauses: ClauseData[];
}

const LOOK_ALIKE =
  'It has a look-alike, such as a curly quote, a no-break space or an accent stored apart from its letter. ';

/** Refuses a spec that disagrees with itself: controls made from it would accuse a correct verifier. */
export function checkCoherence(spec: Spec, root: Field, entries: Entry[]): void {
  const { examples } = spec.data;
  const known = [...new Set(examples.flatMap(({ context }) => Object.keys(context)))];
  for (const { field, clauses } of entries) {
    const name = clauses.flatMap(inputsOf).find((input) => !known.includes(input));
    if (name === undefined) continue;
    if (known.includes(name.split('.')[0] ?? name)) {
      field.refuse(
        `{{${name}}} reaches into a value, but a name stands for a top-level one. Give it its own name in the context.`,
      );
    }
    const hint = known.length > 0 ? `${unknownName('name', name, known)} If not, add` : `Unknown name "${name}". Add`;
    field.refuse(`${hint} {{${name}}} to the "context" of each example.`);
  }
  for (const [index, example] of examples.entries()) checkExample(spec, example, root.get('examples').get(index));
  for (const { field, id } of entries.filter((entry) => entry.field.get('violations').given)) {
    checkViolations(spec, spec.clauses.find((clause) => clause.id === id) as Clause, field.get('violations'));
  }
}

function checkExample(spec: Spec, example: Example, field: Field): void {
  const [first] = field.blame(() => spec.violations(example.artifact, example.context));
  const broken = first && spec.data.clauses.find(({ id }) => id === first.clause);
  if (broken === undefined) return;
  field.refuse(
    `The example breaks clause "${broken.id}": ${reasonOf(broken, example)}. ` +
      (holdsOnceFolded(spec, broken.id, example) ? LOOK_ALIKE : '') +
      'An example must be known-good, so correct it or the clause.',
  );
}

function holdsOnceFolded(spec: Spec, id: string, example: Example): boolean {
  const fold = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.normalize('NFKC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"') : value;
  const { artifact, context } = parseExact(jsonText(example, 0, fold)) as unknown as Example;
  return spec.violations(artifact, context).every(({ clause }) => clause !== id);
}

function checkViolations(spec: Spec, clause: Clause, field: Field): void {
  const violations = ('violations' in clause.data && clause.data.violations) || [];
  for (const [index, { artifact, context }] of violations.entries()) {
    const item = field.get(index);
    if (item.blame(() => spec.violations(artifact, context)).some((found) => found.clause === clause.id)) continue;
    item.refuse(`Clause "${clause.id}" holds on this artifact, which is listed as breaking it. Correct one of them.`);
  }
}

function reasonOf(data: ClauseData, { artifact, context }: Example): string {
  const parts = partsAt(artifact, data.at).map(({ value }) => value);
  const it = data.at ?? 'it';
  const filled = (template: Example['artifact']): string => jsonText(fillValue(template, context));
  const present = parts.filter((part) => part !== undefined);
  if (present.length < parts.length) return `it has no ${it}`;
  return `${it} ${CLAUSE_KINDS[data.kind].complaint(data, present, filled)}`;
}
