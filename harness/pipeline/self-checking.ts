// Finds a sink that does its own checking. Its hook stands before that check, so it would be accused of every wrong draft.
import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import type { FileHook } from './hooks.js';

/** How many functions may lie between the sink and the verifier. */
const DEPTH = 3;
const PYTHON_PROSE = /("""|''')[\s\S]*?\1|(?<!\\)"(?:\\.|[^"\\\n])*"|(?<!\\)'(?:\\.|[^'\\\n])*'|#.*/g;
const NODE_PROSE = /\/\*[\s\S]*?\*\/|(?<!\\)"(?:\\.|[^"\\\n])*"|(?<!\\)'(?:\\.|[^'\\\n])*'|\/\/.*/g;
/** A name under which a function keeps something beyond its call. */
const KEPT =
  /(?<![\w$])([\w$]+)(?:\.(?:add|append|push|set|update)\(|\[[^\]\n]*\] *=[^=])|(?:global +|(?:self|this)\.(?=[\w$]+ *=[^=])|^[ \t]*(?=[\w$]+ = .*;))([\w$]+)/gm;
const LOCAL = /(?:^[ \t]*|\b(?:const|let|var) +)([\w$]+) *=[^=]/gm;

export interface Definition {
  /** With the classes, objects and functions around it. */
  name: string;
  body: string;
}

type Found = Definition & { file: string };

/** What the sink's body does that shows it, as the rest of "The sink ...". `files` are the program's sources. */
export async function selfCheckOf(
  sink: FileHook,
  verifier: FileHook,
  files: readonly string[],
): Promise<string | undefined> {
  const [own, checks] = [await definitionsOf(sink), await definitionsOf(verifier)];
  let callees = checks;
  for (let depth = 0; depth <= DEPTH && callees.length > 0; depth++) {
    const called = callees.find((callee) => own.some((caller) => calls(caller, callee, depth === 0)));
    if (called) return `calls the verifier ${verifier.name}${depth > 0 ? `, through ${called.name}` : ''}`;
    const names = callees.map(lastName);
    const mentioning = files.filter((file) => names.some((name) => readFileSync(file, 'utf8').includes(name)));
    const all = (await Promise.all(mentioning.map(definitionsIn))).flat();
    callees = all.filter((caller) => callees.some((callee) => calls(caller, callee, depth === 0)));
  }
  const kept = checks.flatMap(({ body }) => [...body.matchAll(KEPT)].map(([, one, other]) => one ?? other));
  const conditions = own.flatMap(({ body }) => body.match(/\b(if|assert)\b.*/g) ?? []);
  const locals = own.flatMap(({ body }) => [...body.matchAll(LOCAL)].map(([, name]) => name));
  const shared = kept
    .filter((name) => !locals.includes(name))
    .find((name) => conditions.some((condition) => condition.split(/[^\w$]+/).includes(String(name))));
  return shared && sink.file === verifier.file
    ? `decides by "${shared}", which the verifier ${verifier.name} sets`
    : undefined;
}

/** A name such as `send` is that of many libraries' methods too, so only the verifier is known behind any object. */
function calls(caller: Found, callee: Found, isVerifier: boolean): boolean {
  if (caller.file === callee.file && caller.name === callee.name) return false;
  const [name, module] = [lastName(callee), parse(callee.file).name];
  const isMethod = callee.name.includes('.');
  const owners = ['self', 'this', module, ...callee.name.split('.')];
  const uses = [
    ...caller.body.matchAll(/(?:(?<![\w$)])([\w$)]*)\.|(?<![\w$.]))([\w$]+)(?= *\()|[(,] *([\w$]+)(?= *,)/g),
  ];
  return uses.some(([, owner, called, passed]) =>
    owner === undefined
      ? (called ?? passed) === name
      : called === name && (owners.includes(owner) || (isVerifier && isMethod)),
  );
}

function lastName({ name }: Definition): string {
  return String(name.split('.').at(-1));
}

async function definitionsOf({ file, name }: FileHook): Promise<Found[]> {
  const all = await definitionsIn(file);
  const exact = all.filter((each) => each.name === name);
  return exact.length > 0 ? exact : all.filter((each) => each.name.endsWith(`.${name}`));
}

async function definitionsIn(file: string): Promise<Found[]> {
  const source = readFileSync(file, 'utf8');
  if (file.endsWith('.py')) return inPython(source.replace(PYTHON_PROSE, '""')).map((each) => ({ ...each, file }));
  const found = (await import('./node/rewrite.js')).definitionsIn(source, file);
  return found.map(({ name, body }) => ({ name, body: body.replace(NODE_PROSE, '""'), file }));
}

/** By indentation, since only the user's own Python is sure to know the file's syntax. */
function inPython(source: string): Definition[] {
  const found: Definition[] = [];
  const open: (Definition & { indent: number })[] = [];
  for (const line of source.split(/\r?\n/).filter((each) => !['', '""'].includes(each.trim()))) {
    const [, space = '', kind, name, rest = ''] = /^(\s*)(?:(?:async +)?(def|class) +(\w+))?(.*)/.exec(line) ?? [];
    while (!rest.startsWith(')') && Number(open.at(-1)?.indent) >= space.length) open.pop();
    if (name) open.push({ name: [open.at(-1)?.name, name].filter(Boolean).join('.'), body: '', indent: space.length });
    if (kind === 'def') found.push(open.at(-1) as Definition);
    for (const each of open) each.body += `${name ? rest.replace(/^\(.*?\)/, '') : rest}\n`;
  }
  return found;
}
