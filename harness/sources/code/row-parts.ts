// Finds the prompt, the starter and the tests among the cells of a row, whatever a data set calls them.
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json, type JsonObject, tryParse } from '../../base/json.js';

/** A cell that is a text, by its dotted name. */
export interface Text {
  name: string;
  text: string;
}

/** A test that is data. `shown` says that its column is one that the model sees. */
export interface Pair {
  input: Json;
  output: Json;
  shown: boolean;
}

export interface RowParts {
  prompt: string;
  texts: Text[];
  pairs: Pair[];
}

const PROMPT =
  /^(prompts?|question|problem|text|instruct(ion)?|desc(ription)?|task|query|messages|docstring|statement|input)(_\w+)?$/i;
export const STARTER: RegExp = /starter|stub|skeleton|buggy/i;
export const TESTS: RegExp = /test|assert|check|case|verif|input_output|ground_truth|^io$/i;
const SHOWN = /public|example|sample|visible|shown/i;
const INPUT = /^(in|inputs?|stdin|args|arguments|params)$/i;
const OUTPUT = /^(out|outputs?|stdout|expected(_\w+)?|results?|answers?|want)$/i;
const MAX_DEPTH = 6;
const MAX_PAIRS = 200;

export function partsOf(cells: JsonObject, gold: string[]): RowParts {
  const [texts, pairs] = [[] as Text[], [] as Pair[]];

  function walk(cell: Json | undefined, path: string[]): void {
    const name = path.join('.');
    if (name === gold.join('.') || path.length > MAX_DEPTH) return;
    if (typeof cell === 'string') {
      const inner = /^\s*[[{]/.test(cell) ? tryParse(cell) : undefined;
      if (inner === undefined) texts.push({ name, text: cell });
      else walk(inner, path);
    } else if (Array.isArray(cell)) {
      for (const [place, item] of cell.slice(0, MAX_PAIRS).entries()) walk(item, [...path, String(place)]);
    } else if (isObject(cell)) {
      const keys = [INPUT, OUTPUT].map((pattern) => Object.keys(cell).find((key) => pattern.test(key)));
      const [input, output] = keys.map((key) => (key === undefined ? undefined : cell[key]));
      const isItem = /^\d+$/.test(path.at(-1) ?? '');
      const isColumns = !isItem && Array.isArray(input) && Array.isArray(output) && input.length === output.length;
      const isPair = input !== undefined && output !== undefined && path.length > 0;
      const found = isColumns ? input.map((each, place) => [each, output[place]]) : isPair ? [[input, output]] : [];
      for (const [given = null, expected = null] of found.slice(0, MAX_PAIRS))
        pairs.push({ input: given, output: expected, shown: SHOWN.test(name) });
      for (const [key, inner] of Object.entries(cell))
        if (found.length === 0 || !keys.includes(key)) walk(inner, [...path, key]);
    }
  }

  walk(cells, []);
  const prompts = texts.filter(({ name }) => PROMPT.test(name.split('.')[0] as string) && !/_id$/.test(name));
  return { prompt: prompts.map(({ text }) => text).join('\n'), texts, pairs };
}

/** The text that a program reads or prints, which some data sets give as a list of lines. */
export function streamOf(cell: Json): string {
  return [cell]
    .flat()
    .map((line) => (typeof line === 'string' ? line : jsonText(line)))
    .join('\n');
}

/** The ways in which a pair may hold a function's arguments, each as the literal of a list, the likeliest first. */
export function spellingsOf(input: Json, parameters: string[]): string[] {
  const whole = jsonText([input]);
  if (typeof input === 'string') {
    const unnamed = input.trim().replace(/(^|,|\n)\s{0,80}\w+ ?= ?/g, '$1');
    return [`[${unnamed.split('\n').join(', ')}]`, unnamed, whole];
  }
  if (Array.isArray(input)) return [jsonText(input), whole];
  const isByName = isObject(input) && parameters.every((name) => Object.hasOwn(input, name));
  return isByName ? [jsonText(parameters.map((name) => input[name]))] : [whole];
}

/** A call that a text shows, and the ways in which the text after it may give the result, the longest first. */
export interface ShownCall {
  given: string;
  results: string[];
  /** It is an assertion that the call itself equals the result, which leaves no room for another. */
  isExact: boolean;
}

const MAX_CALLS = 200;
const BRACKETS = /(?<!\\)"(?:[^"\\\n]|\\.)*"|(?<!\\)'(?:[^'\\\n]|\\.)*'|[()[\]{}]/g;
const RESULT = /^\)?[\s,#/`]*(?:={1,3}>?|-+>|[➞→⇒:]|(?:should|must|will)? ?returns?|is\b|\)?\.to\w+\()?[\s`]*(.+)/;

/** What stands before and after such a call, which is written `§`. */
const EXACT =
  /\bassert [\w.]*(?:\(\)\.)?§ ?==|(?:\bassertEqual|\b(?:deepS|s)trictEqual)\( ?[\w.]*(?:\(\)\.)?§,|\bexpect\(§\)\.to(?:Be|Equal|StrictEqual)\(/;

export function callsIn(text: string, name: string): ShownCall[] {
  const starts = [...text.matchAll(/(?<![\p{L}\p{N}_$])([\p{L}\p{N}_$]+) ?\(/gu)].filter((found) => found[1] === name);
  return starts.slice(0, MAX_CALLS).flatMap(({ index, 0: opening }): ShownCall[] => {
    const rest = text.slice(index + opening.length);
    let depth = 1;
    for (const { 0: token, index: at } of rest.matchAll(BRACKETS)) {
      depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
      if (depth > 0) continue;
      const line = RESULT.exec(rest.slice(at + 1, at + 1000))?.[1] ?? '';
      const ends = [line.length, ...Array.from(line.matchAll(/[,.;)`]|\s[#/(*]/g), (found) => found.index).reverse()];
      return [
        {
          given: `[${rest.slice(0, at)}]`,
          isExact: EXACT.test(`${text.slice(Math.max(0, index - 60), index)}§${rest.slice(at + 1, at + 20)}`),
          results: [...ends.slice(0, 3), ...ends.slice(3).slice(-1)].map((end) => line.slice(0, end)),
        },
      ];
    }
    return [];
  });
}
