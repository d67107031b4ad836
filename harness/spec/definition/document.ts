import { dirname, resolve } from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument as parseYaml, visit } from 'yaml';
import { MustfailError, messageOf } from '../../base/error.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { parseExactJson } from '../../base/parse-json.js';
import { readTextFile } from '../../base/text-file.js';
import { jsonProblem, MAX_NESTING, MAX_YAML_ALIASES } from '../limits.js';
import { Field, type Path } from './field.js';

export interface Parsed {
  value: unknown;
  /** The line of the value at `path`, or of the nearest one around it. */
  lineOf(path: Path): number;
}

const mends: Record<string, string> = {
  BAD_DQ_ESCAPE: 'Put a pattern in single quotes, where a backslash stands for itself',
  TAB_AS_INDENT: 'Indent with spaces',
  DUPLICATE_KEY: 'Remove one of the two',
  MULTIPLE_DOCS: 'Keep one spec a file',
  RESOURCE_EXHAUSTION: `The limit is ${MAX_NESTING} levels of nesting`,
};

/** A file of YAML or JSON as a field that knows its lines. `whole` names the file's kind, as it begins a sentence. */
export function readDefinition(file: string, whole: string, maxBytes?: number): Field {
  const { value, lineOf } = parseDocument(readTextFile(file, { maxBytes }), file);
  return new Field(value, { folder: dirname(resolve(file)), whole, placeOf: (path) => `${file}:${lineOf(path)}` });
}

/** Reads YAML or JSON, and keeps the lines. */
export function parseDocument(text: string, file: string): Parsed {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const refuse = (offset: number, message: string): never => {
    throw new MustfailError('input', `${file}:${lineAt(offset)}: ${message}.`);
  };
  const checked = (value: unknown): unknown => {
    const problem = jsonProblem(value);
    return problem === undefined ? value : refuse(0, `The spec cannot be used: ${problem}`);
  };
  const isJson = /\.json$/i.test(file);
  const json = isJson ? checked(parseExactJson(text, file)) : undefined;
  const document = parseYaml(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    intAsBigInt: true,
    logLevel: 'silent',
  });
  const lineOf = (path: Path): number => lineAt(offsetOf(document.contents, path));

  const fault = [...document.errors, ...document.warnings].find(({ code }) => !isJson || code === 'DUPLICATE_KEY');
  if (isJson && !fault) return { value: json, lineOf };
  if (fault) {
    const unquoted = /(^|[:-] +)\{\{/.test(text.split('\n')[lineAt(fault.pos[0]) - 1] ?? '');
    const mend = unquoted ? QUOTE_IT : (mends[fault.code] ?? 'Check the indentation, and put such text in quotes');
    refuse(fault.pos[0], `${fault.message.split(';')[0]}. ${mend}`);
  }
  refuseMisreadings(document, refuse);
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_YAML_ALIASES });
  } catch (error) {
    refuse(0, `${messageOf(error)}. An alias needs its anchor first, and the limit is ${MAX_YAML_ALIASES} uses`);
  }
  return { value: parseExact(jsonText(checked(value))), lineOf };
}

const QUOTE_IT = 'Put quotes around a text that starts with {{';

/** What is valid YAML, but not what its writer meant. */
function refuseMisreadings(document: Document, refuse: (offset: number, message: string) => never): void {
  visit(document, {
    Pair(_, { key }) {
      if (isMap(key) || isSeq(key)) refuse(key.range?.[0] ?? 0, `YAML reads this as an object. ${QUOTE_IT}`);
    },
    Scalar(_, { value, source = '', range }) {
      if ((typeof value === 'number' || typeof value === 'bigint') && /^0\d/.test(source)) {
        refuse(range?.[0] ?? 0, `YAML reads ${source.slice(0, 40)} as the number ${value}. Put it in quotes`);
      }
    },
  });
}

function offsetOf(root: unknown, path: Path): number {
  let [node, offset] = [root, isNode(root) ? (root.range?.[0] ?? 0) : 0];
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
