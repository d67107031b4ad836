import { parse } from 'node:path';
import { canonicalJson } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { jsonText, tryParseExact } from '../../base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { parseExactJson } from '../../base/parse-json.js';
import type { TableOptions } from '../../base/table/columns.js';
import { asAsked } from '../../base/table-file.js';
import { streamTable } from '../../base/table-stream.js';
import { jsonProblem } from '../../spec/limits.js';
import { restoreSpec } from '../../spec/restore.js';
import { textOf } from '../../spec/text/template.js';
import type { Example, Spec, SpecData } from '../../spec/types.js';
import { assignmentsOf, type Label, type Labels, labelIn, labelsOf } from '../../verifiers/labels.js';
import { type Paths, withholding } from '../dataset/given.js';

export interface CaseOptions {
  /** The user's own names for the columns. */
  columns?: Partial<Record<Column, string>>;
  /** The user's own words for the two labels. */
  labels?: Labels;
  /** The parts of a context that the verifier gets. By default all. */
  given?: Paths;
}

const COLUMNS = ['artifact', 'expect', 'clause', 'context'] as const;
type Column = (typeof COLUMNS)[number];

interface Case<L = Label> extends Example {
  /** Its file and line. */
  place: string;
  expect: L;
  clause: string;
}

/** `named` has the clause that each example's row names, by which rejected rows are told apart. */
export type CasesSpec = Spec & { named: (string | undefined)[] };

/** They are all held in memory, and all go into the evidence. */
const MAX_CHARS = 64 * 1024 * 1024;
const UNNAMED_CLAUSE = 'cases';

/** Reads `--columns` and `--labels`. */
export function caseOptionsOf({ columns, labels }: { columns?: string; labels?: string }): CaseOptions {
  return {
    columns: Object.fromEntries(assignmentsOf('--columns', columns, COLUMNS)),
    labels: labelsOf(labels, ['pass', 'fail']),
  };
}

/** The spec that a file of labelled artifacts stands for: passing rows are its examples, failing rows its clauses. */
export async function specOfCases(file: string, options: CaseOptions = {}): Promise<CasesSpec> {
  const cases = await readCases(file, options, (cell, place) => readLabel(cell, options.labels, place));
  const toExample = ({ artifact, context }: Case): Example => ({ artifact, context });
  const good = cases.filter(({ expect }) => expect === 'pass');
  const examples = good.map(toExample);
  if (examples.length === 0) {
    throw new MustfailError('input', `${file} has no row that should pass. Add one, or failing everything would do.`);
  }
  const bad = cases.filter(({ expect }) => expect === 'fail');
  const ids = bad.length > 0 ? [...new Set(bad.map(({ clause }) => clause))] : [UNNAMED_CLAUSE];
  const spec = restoreSpec({
    id: parse(file.replace(/\.(gz|zstd?)$/i, '')).name,
    version: 1,
    artifact: artifactKind(cases),
    clauses: ids.map((id) => ({
      id,
      kind: 'declared',
      violations: bad.filter((row) => row.clause === id).map(toExample),
    })),
    schemas: {},
    vary: {},
    variations: {},
    examples,
  });
  return { ...spec, named: good.map(({ clause }) => (clause === UNNAMED_CLAUSE ? undefined : clause)) };
}

/** One stray `null` or number among texts would otherwise put quotes around every artifact that a command reads. */
function artifactKind(cases: Case[]): SpecData['artifact'] {
  const others = cases.filter(({ artifact }) => typeof artifact !== 'string');
  if (others[0] === undefined) return 'text';
  if (others.length === cases.length || others.some(({ artifact }) => artifact && typeof artifact === 'object'))
    return 'json';
  const problem = `The artifact is ${others[0].artifact}, but other rows hold text`;
  throw new MustfailError('input', `${others[0].place}: ${problem}. Put it in quotes.`);
}

/** The rows of a table that is held whole, each with its file and line. */
export async function* rowsIn(
  source: string,
  table: TableOptions,
): AsyncGenerator<{ cells: JsonObject; place: string }> {
  let size = 0;
  for await (const batch of streamTable(source, table)) {
    for (const { file, line, json } of batch) {
      size += json.length;
      if (size > MAX_CHARS)
        throw new MustfailError('input', `${source} holds over the limit of 64 MB. Use fewer cases.`);
      const place = `${file}:${line}`;
      const cells = asAsked(parseExactJson(json, file, line) as JsonObject, table, place);
      const problem = jsonProblem(cells);
      if (problem !== undefined) throw new MustfailError('input', `${place}: The row cannot be used: ${problem}.`);
      yield { cells, place };
    }
  }
  if (size === 0) throw new MustfailError('input', `${source} has no rows. Add at least one.`);
}

export async function readCases<L>(
  source: string,
  { columns, given = [[]] }: CaseOptions,
  labelOf: (cell: Json, place: string) => L,
): Promise<Case<L>[]> {
  const names = { artifact: 'artifact', expect: 'expect', clause: 'clause', context: 'context', ...columns };
  const table = {
    columns: [names.artifact, names.expect, ...Object.values(columns ?? {})],
    optional: [names.clause, names.context],
    mend: 'Add it, or name your own: --columns artifact=reply,expect=label',
  };
  const withheld = withholding(given);
  const [cases, seen] = [[] as Case<L>[], new Map<string, Case<L>>()];
  for await (const { cells, place } of rowsIn(source, table)) {
    const { expect, ...rest } = readCase(cells, names, place);
    const found = { ...rest, context: withheld(rest.context), expect: labelOf(expect, place) };
    const key = canonicalJson([found.artifact, found.context]);
    const earlier = seen.get(key) ?? found;
    if (earlier.expect !== found.expect) {
      const problem = `${earlier.place} has the same artifact and context with the other label`;
      throw new MustfailError('input', `${place}: ${problem}. Correct one of them.`);
    }
    seen.set(key, earlier);
    cases.push(found);
  }
  return cases;
}

function readCase(cells: JsonObject, names: Record<Column, string>, place: string): Case<Json> {
  const {
    [names.artifact]: artifact = null,
    [names.expect]: label = null,
    [names.clause]: clause,
    [names.context]: given,
    ...rest
  } = cells;
  const others = withLowerCase(rest);
  const parsed = typeof given === 'string' ? tryParseExact(given) : given;
  const context = isObject(parsed) ? { ...others, ...parsed } : { ...others, ...(given ? { context: given } : {}) };
  const id = textOf(clause ?? '').trim() || UNNAMED_CLAUSE;
  return { place, artifact, context, expect: label, clause: id };
}

/** Spreadsheets capitalise a header, and the verifier may expect either spelling. */
function withLowerCase(cells: JsonObject): JsonObject {
  const capitalised = Object.entries(cells).filter(([name]) => /^\p{Lu}/u.test(name));
  return { ...Object.fromEntries(capitalised.map(([name, value]) => [name.toLowerCase(), value])), ...cells };
}

export function readLabel(cell: Json, own: CaseOptions['labels'], place: string): Label {
  const label = labelIn(textOf(cell), own);
  if (label) return label;
  throw new MustfailError(
    'input',
    `${place}: ${jsonText(cell).slice(0, 60)} is not a label. ` +
      'Write pass or fail, or name your own: --labels pass=accepted,fail=rejected',
  );
}
