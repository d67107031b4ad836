import { parse } from 'node:path';
import { canonicalJson } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { jsonText, tryParseExact } from '../../base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { unknownName } from '../../base/nearest.js';
import { parseExactJson } from '../../base/parse-json.js';
import { asAsked } from '../../base/table-file.js';
import { streamTable } from '../../base/table-stream.js';
import { jsonProblem } from '../../spec/limits.js';
import { restoreSpec } from '../../spec/restore.js';
import { textOf } from '../../spec/text/template.js';
import type { Example, Spec, SpecData } from '../../spec/types.js';

export interface CaseOptions {
  /** The user's own names for the columns. */
  columns?: Partial<Record<Column, string>>;
  /** The user's own words for the two labels. */
  labels?: Partial<Record<Label, string[]>>;
}

const COLUMNS = ['artifact', 'expect', 'clause', 'context'] as const;
type Column = (typeof COLUMNS)[number];
type Label = 'pass' | 'fail';

interface Case extends Example {
  /** Its file and line. */
  place: string;
  expect: Label;
  clause: string;
}

/** `named` has the clause that each example's row names, by which rejected rows are told apart. */
export type CasesSpec = Spec & { named: (string | undefined)[] };

/** They are all held in memory, and all go into the evidence. */
const MAX_CHARS = 64 * 1024 * 1024;
const UNNAMED_CLAUSE = 'cases';
const usualLabels: Record<Label, string[]> = {
  pass: ['pass', 'passed', 'true', 'yes', 'y', '1', 'good', 'valid', 'ok'],
  fail: ['fail', 'failed', 'false', 'no', 'n', '0', 'bad', 'invalid'],
};

/** Reads `--columns` and `--labels`. */
export function caseOptionsOf({ columns, labels }: { columns?: string; labels?: string }): CaseOptions {
  const words = pairsOf('--labels', labels, ['pass', 'fail']);
  const wordsFor = (label: string): string[] => words.filter(([name]) => name === label).map(([, word]) => word);
  return {
    columns: Object.fromEntries(pairsOf('--columns', columns, COLUMNS)),
    labels: { pass: wordsFor('pass'), fail: wordsFor('fail') },
  };
}

export function pairsOf(flag: string, text: string | undefined, names: readonly string[]): [string, string][] {
  return (text?.split(',') ?? []).map((pair) => {
    const [, name = '', value] = /^\s*(\w+)\s*=\s*(\S.*)$/.exec(pair) ?? [];
    if (value === undefined) throw new MustfailError('usage', `${flag} takes pairs such as ${names[0]}=yours.`);
    if (!names.includes(name)) throw new MustfailError('usage', `${flag}: ${unknownName('name', name, names)}`);
    return [name, value.trim()];
  });
}

/** The spec that a file of labelled artifacts stands for: passing rows are its examples, failing rows its clauses. */
export async function specOfCases(file: string, options: CaseOptions = {}): Promise<CasesSpec> {
  const cases = await readCases(file, options);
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

async function readCases(source: string, { columns, labels = {} }: CaseOptions): Promise<Case[]> {
  const names = { artifact: 'artifact', expect: 'expect', clause: 'clause', context: 'context', ...columns };
  const table = {
    columns: [names.artifact, names.expect, ...Object.values(columns ?? {})],
    optional: [names.clause, names.context],
    mend: 'Add it, or name your own: --columns artifact=reply,expect=label',
  };
  const [cases, seen] = [[] as Case[], new Map<string, Case>()];
  let size = 0;
  for await (const batch of streamTable(source, table)) {
    for (const { file, line, json } of batch) {
      size += json.length;
      if (size > MAX_CHARS)
        throw new MustfailError('input', `${source} holds over the limit of 64 MB. Use fewer cases.`);
      const place = `${file}:${line}`;
      const found = readCase(
        asAsked(parseExactJson(json, file, line) as JsonObject, table, place),
        names,
        labels,
        place,
      );
      const key = canonicalJson([found.artifact, found.context]);
      const earlier = seen.get(key) ?? found;
      if (earlier.expect !== found.expect) {
        const problem = `${earlier.place} has the same artifact and context with the other label`;
        throw new MustfailError('input', `${place}: ${problem}. Correct one of them.`);
      }
      seen.set(key, earlier);
      cases.push(found);
    }
  }
  if (cases.length === 0) throw new MustfailError('input', `${source} has no rows. Add at least one.`);
  return cases;
}

function readCase(
  cells: JsonObject,
  names: Record<Column, string>,
  labels: CaseOptions['labels'],
  place: string,
): Case {
  const problem = jsonProblem(cells);
  if (problem !== undefined) throw new MustfailError('input', `${place}: The row cannot be used: ${problem}.`);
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
  return { place, artifact, context, expect: readLabel(label, labels, place), clause: id };
}

/** Spreadsheets capitalise a header, and the verifier may expect either spelling. */
function withLowerCase(cells: JsonObject): JsonObject {
  const capitalised = Object.entries(cells).filter(([name]) => /^\p{Lu}/u.test(name));
  return { ...Object.fromEntries(capitalised.map(([name, value]) => [name.toLowerCase(), value])), ...cells };
}

export function readLabel(cell: Json, own: CaseOptions['labels'], place: string): Label {
  const fold = (word: string): string =>
    word
      .normalize('NFKC')
      .trim()
      .toLowerCase()
      .replace(/(?<=^[01])[.,]0+$|\.$/, '');
  for (const words of [own, usualLabels]) {
    const label = (['pass', 'fail'] as const).find((name) => words?.[name]?.map(fold).includes(fold(textOf(cell))));
    if (label) return label;
  }
  throw new MustfailError(
    'input',
    `${place}: ${jsonText(cell).slice(0, 60)} is not a label. ` +
      'Write pass or fail, or name your own: --labels pass=accepted,fail=rejected',
  );
}
