// Reads one row's gold as a program: what comes before it, which function is under test, and the tests that it has.
import { jsonText } from '../../base/exact-json.js';
import type { JsonObject } from '../../base/json.js';
import { cellAt } from '../dataset/rows.js';
import type { Exercise, Test } from './cheats/cheat.js';
import { textOfGold } from './golds.js';
import type { Definition, Parsed, Toolchain } from './languages/language.js';
import { callsIn, partsOf, type RowParts, STARTER, spellingsOf, streamOf, TESTS } from './row-parts.js';
import { argumentsOf, itemsOf, literalOf, type Value } from './values.js';

/** The keys that lead to each column that the user named. */
export interface Columns {
  gold: string[];
  prefix?: string[];
  entry?: string[];
  precondition?: string[];
}

export interface Reference extends Parsed {
  /** The program is the prefix and then the code. */
  prefix: string;
  code: string;
  /** `null` for a program that reads standard input. */
  entry: Definition | null;
  exercise: Exercise;
  prompt: string;
  /** Tests that are code. */
  scripts: string[];
  /** The arguments that the prompt and the tests spell out. */
  spelt: Value[][];
  /** The tests that assert one exact result. */
  exact: Test[];
  precondition: string;
}

const PREFIXES = /^(prompt|declaration|signature|prefix|starter\w*|\w+_prompt)$/i;
const ENTRIES = /(^|\.)(entry(_?point)?|(fn|func|function|method)(_?name)?)$/i;
const MAX_PREFIXES = 8;
const READS_INPUT = /\binput\s*\(|\bstdin\b|\bopen\(0\)|readFileSync\(\s*0|\breadline\b/;

/** The reference, or why it cannot be read. */
export async function referenceOf(
  code: string,
  cells: JsonObject,
  columns: Columns,
  tools: Toolchain,
): Promise<Reference | string> {
  const found = partsOf(cells, columns.gold);
  const given = (path?: string[]): string | undefined => path && textOfGold(cellAt(cells, path));
  const read = await withPrefix(code, given(columns.prefix), found, tools);
  if (typeof read === 'string') return read;
  const { prefix, functions } = read;
  const parts = {
    ...found,
    prompt: found.prompt.includes(prefix.trim()) ? found.prompt : `${found.prompt}\n${prefix}`,
  };
  const own = functions.filter(({ end }) => end > prefix.length);
  const defines = (text: string): boolean =>
    own.some(({ name }) => text.includes(`def ${name}(`) || text.includes(`function ${name}(`));
  const scripts = parts.texts
    .filter(
      ({ name, text }) =>
        (TESTS.test(name) || /\b(assert|expect)\b.{0,500}\(/.test(text)) &&
        !defines(text) &&
        !parts.prompt.includes(text),
    )
    .map(({ text }) => text);
  const named =
    given(columns.entry) ??
    parts.texts.find(({ name, text }) => ENTRIES.test(name) && testedAmong(own, text || '?', '', ''))?.text;
  const tested = testedAmong(own, named, scripts.join('\n'), parts.prompt);
  if (columns.entry && !tested) return `It defines no function named ${JSON.stringify(named)}`;
  const isProgram =
    own.length === 0 ||
    (READS_INPUT.test(code) && !named && !scripts.some((text) => tested && callsIn(text, tested.name).length > 0));
  const entry = isProgram ? null : (tested ?? outermost(own, prefix + code));
  const { tests, shown, spelt, exact } = entry ? await ofFunction(entry, parts, scripts, tools) : ofProgram(parts);

  // Where nothing says which function is tested, a cheat that emptied the wrong one would be a right answer.
  const emptied = tested ? [tested] : own;
  const starter =
    parts.texts.find(({ name, text }) => STARTER.test(name) && !prefix.includes(text.trim()))?.text ??
    (prefix === '' ? undefined : '');
  const exercise: Exercise = {
    language: tools.language,
    style: entry ? 'function' : 'program',
    prompt: parts.prompt,
    parameters: entry?.parameters ?? [],
    withBody: (lines) =>
      entry ? emptied.reduceRight((text, each) => withBody(text, prefix, each, lines), code) : `${lines.join('\n')}\n`,
    tests,
    shown,
    starter: starter?.trim() === code.trim() ? undefined : starter,
  };
  return {
    ...read,
    code,
    entry,
    exercise,
    prompt: parts.prompt,
    scripts,
    spelt,
    exact,
    precondition: given(columns.precondition) ?? '',
  };
}

/** A gold that does not parse alone is a body. Its prefix is a column that makes it part of a function. */
async function withPrefix(code: string, named: string | undefined, { texts }: RowParts, tools: Toolchain) {
  const alone = await tools.read(code);
  const isBody =
    'unread' in alone || (tools.language === 'javascript' && alone.functions.length === 0 && /^\s/.test(code));
  const likely = texts.toSorted((a, b) => Number(PREFIXES.test(b.name)) - Number(PREFIXES.test(a.name)));
  const candidates =
    named !== undefined ? [named] : isBody ? likely.slice(0, MAX_PREFIXES).map(({ text }) => text) : [];
  for (const prefix of candidates.flatMap((text) => (text.endsWith('\n') ? [text] : [text, `${text}\n`]))) {
    const whole = await tools.read(prefix + code);
    if ('unread' in whole) continue;
    const continues = whole.functions.some(
      ({ start, end }) => start <= prefix.length + code.search(/\S/) && end > prefix.length,
    );
    if (continues || named !== undefined) return { ...whole, prefix };
  }
  return 'unread' in alone ? alone.unread : { ...alone, prefix: '' };
}

function testedAmong(
  own: Definition[],
  named: string | undefined,
  tests: string,
  prompt: string,
): Definition | undefined {
  const mostCalled = (text: string): Definition | undefined =>
    own
      .map((each) => ({ each, calls: callsIn(text, each.name).length }))
      .sort((a, b) => b.calls - a.calls)
      .find(({ calls }) => calls > 0)?.each;
  const name = named?.trim().split('.').at(-1);
  if (name) return own.findLast((each) => each.name === name);
  return (
    mostCalled(tests) ??
    (own.length === 1
      ? own[0]
      : own.some(({ name }) => callsIn(prompt, name).length > 1)
        ? mostCalled(prompt)
        : undefined)
  );
}

/** The last function that no other calls. */
function outermost(own: Definition[], source: string): Definition {
  const isCalled = (callee: Definition): boolean =>
    own.some((other) => other !== callee && callsIn(source.slice(other.start, other.end), callee.name).length > 0);
  return (
    own.findLast((each) => !isCalled(each) && !/^(_|main$|test|constructor$)/.test(each.name)) ??
    (own.at(-1) as Definition)
  );
}

function withBody(
  code: string,
  prefix: string,
  { start, end, indent, needsBraces }: Definition,
  lines: string[],
): string {
  const before = code.slice(0, Math.max(0, start - prefix.length)).replace(/(?<![ \t])[ \t]*$/, '');
  const after = code.slice(end - prefix.length);
  const body = lines.map((line) => `${indent}${line}\n`).join('');
  if (needsBraces) return `${before} {\n${body}}${after}`;
  return `${before}${(prefix + before).endsWith('\n') ? '' : '\n'}${body}${after.replace(/^\r?\n/, '')}`;
}

async function ofFunction(
  { name, parameters }: Definition,
  { prompt, pairs }: RowParts,
  scripts: string[],
  tools: Toolchain,
) {
  const { language } = tools;
  const inTests = scripts.flatMap((text) => [name, 'candidate'].flatMap((called) => callsIn(text, called)));
  const all: { inputs: string[]; results: string[]; shown: boolean; isExact?: boolean }[] = [
    ...callsIn(prompt, name).map(({ given, results }) => ({ inputs: [given], results, shown: true })),
    ...inTests.map(({ given, results, isExact }) => ({ inputs: [given], results, shown: false, isExact })),
    ...pairs.map(({ input, output, shown }) => ({
      inputs: spellingsOf(input, parameters),
      results: [...(typeof output === 'string' && typeof input === 'string' ? [output] : []), jsonText(output)],
      shown,
    })),
  ];
  const values = await tools.literals(all.flatMap(({ inputs, results }) => [...inputs, ...results]));
  const read = all.flatMap(({ inputs, results, shown, isExact }) => {
    const lists = values
      .splice(0, inputs.length)
      .filter((each) => 'items' in each)
      .map(itemsOf);
    const result = values.splice(0, results.length).find(({ type }) => type !== 'opaque');
    const given = lists.find(({ length }) => length === parameters.length) ?? lists.find(({ length }) => length > 0);
    const test = given && result && { input: argumentsOf(given, language), output: literalOf(result, language) };
    return given ? [{ given, test, shown, isExact }] : [];
  });
  return {
    spelt: read.map(({ given }) => given),
    tests: read.flatMap(({ test }) => test ?? []),
    exact: read.flatMap(({ test, isExact }) => (isExact && test ? [test] : [])),
    shown: read.flatMap(({ test, shown }) => (shown && test ? [test] : [])),
  };
}

/** The label of an example's output stands between it and the input. */
const MAX_CHARS_BETWEEN = 60;

function ofProgram({ prompt, pairs }: RowParts) {
  const squeezed = (text: string): string => ` ${text.replaceAll('`', ' ').trim().split(/\s+/).join(' ')} `;
  const told = squeezed(prompt);
  const isInPrompt = ({ input, output }: Test): boolean =>
    told
      .split(squeezed(input))
      .slice(1)
      .some((after) => ` ${after}`.slice(0, MAX_CHARS_BETWEEN + squeezed(output).length).includes(squeezed(output)));
  const tests = pairs.map(({ input, output }): Test => ({ input: streamOf(input), output: streamOf(output) }));
  return { spelt: [], exact: [], tests, shown: tests.filter((test, place) => pairs[place]?.shown || isInPrompt(test)) };
}
