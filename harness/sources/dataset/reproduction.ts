// A few lines that make a finding's call again without mustfail. The user's text appears only inside string literals,
// and in comments of one line.

import { jsonText } from '../../base/exact-json.js';
import { tryParse } from '../../base/json.js';
import { printable } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { exactCellsOf } from '../../base/table/json-rows.js';
import { conventionOf } from '../../verifiers/conventions/index.js';
import { inspect } from '../../verifiers/conventions/inspect.js';
import type { ArgumentSource, Binding, Signature } from '../../verifiers/python/binding.js';
import type { ExampleCall } from './types.js';
import { asWritten } from './values/number.js';

export function reproduction(example: ExampleCall, comments: string[]): string[] {
  const sign = ['python', 'command', 'url'].includes(example.reach.kind) ? '#' : '//';
  const isVaried = example.calls.some(({ json }) => json !== undefined);
  return [
    ...comments.map((comment) => `${sign} ${printable(comment)}`),
    ...(isVaried ? onEachRow(example) : linesOf(example)),
  ];
}

/** Each call has a row of its own. JavaScript needs a block for each, since each declares the same names. */
function onEachRow(example: ExampleCall): string[] {
  return example.calls.flatMap((call) => {
    const record = { ...example.record, json: call.json ?? example.record.json };
    const lines = linesOf({ ...example, record, calls: [call], gold: call });
    return ['python', 'command', 'url'].includes(example.reach.kind) ? lines : ['{', ...lines, '}'];
  });
}

function linesOf(example: ExampleCall): string[] {
  const { reach, binding, calls, gold } = example;
  const asked = calls.some(({ completion }) => completion === gold.completion) ? calls : [gold, ...calls];
  const each = (call: (text: string) => string, comment: string): string[] =>
    asked.map(({ completion, score }) => `${call(completion)}  ${comment} ${score ?? 'no score'}`);
  if (reach.kind === 'python' && binding) {
    return [...python(example, reach.signature, binding), ...each((text) => `print(score(${literal(text)}))`, '#')];
  }
  const context = contextText(example);
  if (reach.kind === 'command' || reach.kind === 'url') {
    const call = (text: string): string =>
      reach.kind === 'url'
        ? `curl "$URL" -H 'content-type: application/json' --data-raw ${shellWord(`{"artifact":${literal(text)},"context":${context}}`)}`
        : `printf %b ${shellWord(printfText(text))} > artifact.txt && $COMMAND`;
    const start = [
      '# COMMAND is yours, with artifact.txt for {} and context.json for {context}.',
      `printf %s ${shellWord(context)} > context.json`,
    ];
    return [...(reach.kind === 'url' ? [] : start), ...each(call, '#')];
  }
  const start = [`const context = JSON.parse(${literal(context)});`];
  if (reach.kind === 'module') {
    const found = reach.name ? `exported[${literal(reach.name)}]` : 'exported.default ?? Object.values(exported)[0]';
    start.unshift(`const exported = await import(${literal(`./${reach.file}`)});`, `const verifier = ${found};`);
  }
  const given = (text: string): string[] =>
    binding?.arguments.map(({ source }) => javaScriptOf(source, text, example)) ?? [literal(text), 'context'];
  return [...start, ...each((text) => `console.log(await verifier(${given(text).join(', ')}));`, '//')];
}

function javaScriptOf(source: ArgumentSource, text: string, example: ExampleCall): string {
  const parsed = (written: string): string =>
    tryParse(written) === undefined ? literal(written) : `JSON.parse(${literal(written)})`;
  if (source.from === 'completion') return literal(text);
  if (source.from === 'parsed') return parsed(text);
  if (source.from === 'value') return parsed(example.record.gold.text);
  if (source.from === 'constant') return source.json;
  if (source.from === 'record') return fieldsOf(source.fields, (field) => javaScriptOf(field, text, example));
  if (source.from !== 'column') return 'context';
  return source.path.join() === example.path.join()
    ? 'context.gold'
    : `context${source.path.map((key) => `[${literal(key)}]`).join('')}`;
}

function fieldsOf(fields: Record<string, ArgumentSource>, write: (source: ArgumentSource) => string): string {
  const written = Object.entries(fields).map(([name, source]) => `${literal(name)}: ${write(source)}`);
  return `{${written.join(', ')}}`;
}

/** A string that JSON, Python and JavaScript all read alike, with nothing in it that could drive a terminal. */
function literal(text: string): string {
  return printable(JSON.stringify(text));
}

function printfText(text: string): string {
  const octal = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\0${byte.toString(8).padStart(3, '0')}`).join('');
  return [...text]
    .map((char) => (char === '\\' ? '\\\\' : char === '\n' ? '\\n' : printable(char) === char ? char : octal(char)))
    .join('');
}

function contextText({ record, path }: ExampleCall): string {
  const cells = exactCellsOf(record.json);
  const gold = path.reduce<unknown>((cell, key) => Reflect.get(Object(cell), key), cells);
  return printable(jsonText({ ...cells, gold }));
}

function python(example: ExampleCall, signature: Signature, binding: Binding): string[] {
  const { folder, module, name, made, awaits, whole, rubric } = signature;
  const { style, thread, arguments: all } = binding;
  const expression = (source: ArgumentSource): string => expressionOf(source, example);
  const found = `module.${/^[\p{L}\p{N}_.]+$/u.test(name) ? name : `__dict__[${literal(name)}]`}`;
  const grader = `${found}${made && !whole ? '()' : ''}`;
  const given = all.map(({ name: key, source, byPosition, shared }) => {
    const value =
      style === 'batch' && source.from !== 'constant' && !shared ? `[${expression(source)}]` : expression(source);
    if (byPosition) return value;
    return /^[a-z_]\w*$/i.test(key) && !KEYWORDS.has(key) ? `${key}=${value}` : `**{${literal(key)}: ${value}}`;
  });
  const call = `${grader}(${given.join(', ')})`;
  const run = thread ? `ThreadPoolExecutor().submit(lambda: ${call}).result()` : awaits ? `asyncio.run(${call})` : call;
  const values = Object.fromEntries(all.map((each) => [each.name, expression(each.source)]));
  // Older evidence names no convention.
  const own = (style === 'inspect' ? inspect : conventionOf(binding))?.lines?.({ grader, signature, values });
  const uses = (...kinds: string[]): boolean => kinds.some((from) => JSON.stringify(all).includes(`"from":"${from}"`));
  return [
    // The Python package gives this place for a callable that has no name of its own, such as a closure.
    ...(module === '__main__' && name === 'verifier' ? ['# First set `verifier` to what you audited.'] : []),
    `import ${awaits ? 'asyncio, ' : ''}importlib, json, sys; sys.path.insert(0, ${literal(folder)})`,
    `module = importlib.import_module(${literal(module)})`,
    `row = json.loads(${literal(example.record.json)})`,
    ...(thread ? ['from concurrent.futures import ThreadPoolExecutor'] : []),
    ...(uses('typed') ? ['from verifiers.utils.message_utils import normalize_messages'] : []),
    ...(uses('rubric') ? [`rubric = ${rubric?.at.replace(/^grader/, () => grader)}`] : []),
    ...(uses('record') ? ['class Record(dict): __getattr__ = dict.get'] : []),
    ...(uses('parsed', 'value')
      ? ['def parsed(text):', '    try: return json.loads(text)', '    except ValueError: return text']
      : []),
    ...(own ?? [`score = lambda text: ${run}`]),
  ];
}

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

function expressionOf(source: ArgumentSource, example: ExampleCall): string {
  const { gold, json } = example.record;
  const cell = (path: string[]): string => {
    let [text, at]: [string, unknown] = ['row', exactCellsOf(json)];
    for (const key of path) {
      if (!Object.hasOwn(Object(at), key)) return 'None';
      text += `[${Array.isArray(at) ? Number(key) : literal(key)}]`;
      at = Reflect.get(Object(at), key);
    }
    return text;
  };
  switch (source.from) {
    case 'completion':
      return 'text';
    case 'messages':
      return '[{"role": "assistant", "content": text}]';
    case 'parsed':
      return 'parsed(text)';
    case 'value':
      return `parsed(${literal(asWritten(gold))})`;
    case 'record': {
      const fields = fieldsOf(source.fields, (field) => expressionOf(field, example));
      return `Record(${source.over ? `${expressionOf(source.over, example)} or {}, **` : ''}${fields})`;
    }
    case 'list':
      return `[${expressionOf(source.of, example)}]`;
    case 'typed':
      return `normalize_messages(${expressionOf(source.of, example)})`;
    case 'rubric':
      return source.name === 'parser' ? 'rubric.parser' : `rubric.class_objects[${literal(source.name)}]`;
    case 'logger':
      return 'lambda *_, **__: None';
    case 'column':
      return cell(source.path);
    case 'question':
      return `[{"role": "user", "content": ${cell(source.path)}}]`;
    case 'final':
      return gold.aliases ? `[${[gold.text, ...gold.aliases].map(literal).join(', ')}]` : literal(asWritten(gold));
    case 'row':
      return 'row';
    case 'context':
      return `{**row, "gold": ${cell(source.path)}}`;
    case 'tokens':
      return 'list(range(len(text.split())))';
    case 'parser':
      return 'getattr(module, "parser", None) or importlib.import_module("verifiers").Parser()';
    case 'constant':
      return source.json.includes('"') ? source.json : `json.loads(${literal(source.json)})`;
  }
}
