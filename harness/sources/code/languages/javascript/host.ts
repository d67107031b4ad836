// The process that runs JavaScript for an audit of code, each program in a context of its own. Its sandbox is what
// contains them. It sees none of mustfail's other files, so it imports only types from them.
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { setImmediate as turn } from 'node:timers/promises';
import { format, types } from 'node:util';
import { type Context, createContext, runInContext } from 'node:vm';
import type { Value } from '../../values.js';
import type { Entry, Outcome, Runs } from '../language.js';

const MAX_PARTS = 2000;
const MAX_TEXT = 20_000;
const MAX_TRACED = 200;
const LOAD_STEPS = 10_000_000;
/** Steps stop a loop. This stops what they do not see, and is generous because it runs on under load. */
const LIMIT_MS = 3000;
/** Enough for a stream to give all its text and end. */
const TURNS = 4;

const load = createRequire(import.meta.url);
const EXIT = Symbol('exit');

/** What has no literal, or is too large to show, is opaque as a whole. */
function encoded(value: unknown): Value {
  let parts = 0;
  const walk = (part: unknown): Value => {
    if (++parts > MAX_PARTS) throw new RangeError();
    if (typeof part === 'number' && Number.isFinite(part))
      return { type: Number.isSafeInteger(part) ? 'int' : 'float', number: part };
    if (typeof part === 'string' && part.length <= MAX_TEXT) return { type: 'text', text: part };
    if (part === null || /^(undefined|boolean|number|bigint)$/.test(typeof part))
      return { type: 'atom', text: format('%O', part) };
    if (Array.isArray(part)) return { type: 'list', items: Array.from(part, walk) };
    if (types.isSet(part)) return { type: 'set', items: Array.from(part, walk) };
    if (typeof part !== 'object' || (part.constructor?.name ?? 'Object') !== 'Object') throw new RangeError();
    return { type: 'dict', items: Object.entries(part).map((pair) => ({ type: 'tuple', items: pair.map(walk) })) };
  };
  try {
    return walk(value);
  } catch {
    return { type: 'opaque' };
  }
}

/** The state of one run. An error in a callback arrives here by way of the process. */
const now = { left: 0, printed: '', thrown: [] as unknown[] };
process.on('uncaughtException', (error) => now.thrown.push(error));

function contextOf(seed: number, input?: string): Context {
  const write = (text: unknown): boolean => {
    if (now.printed.length <= MAX_TEXT) now.printed += text;
    return true;
  };
  const [quiet, module, bytes] = [(): void => {}, { exports: {} }, Buffer.from(input ?? '')];
  const readFileSync = (path: string | number, options?: BufferEncoding): string | Buffer =>
    path !== 0 && path !== '/dev/stdin' ? fs.readFileSync(path, options) : options ? String(bytes) : bytes;
  const ownProcess = {
    stdin: Object.assign(Readable.from([bytes], { objectMode: false }), { fd: 0 }),
    stdout: Object.assign(new Writable(), { write }),
    argv: [],
    env: {},
    on: quiet,
    exit(code = 0): never {
      throw code === 0 ? EXIT : new Error(`exit ${code}`);
    },
  };
  const standIns: Record<string, unknown> = { fs: { ...fs, readFileSync }, process: ownProcess };
  const require = (name: string): unknown => standIns[name.replace(/^node:/, '')] ?? load(name);
  const context = createContext({
    require: Object.assign(require, { main: input === undefined ? null : module }),
    module,
    exports: module.exports,
    process: ownProcess,
    console: { log: (...parts: unknown[]) => write(`${format(...parts)}\n`), error: quiet, warn: quiet, assert: quiet },
    assert: load('node:assert'),
    Buffer,
    structuredClone,
    _mustfailStep() {
      if (--now.left < 0) throw new RangeError('out of steps');
    },
  });
  evaluate(
    `{ let state = ${seed} + 1; Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647; }`,
    context,
  );
  return context;
}

function evaluate(source: string, context: Context): unknown {
  return runInContext(source, context, { timeout: LIMIT_MS });
}

async function outcomeOf(steps: number, work: () => Value | Promise<Value>): Promise<Outcome> {
  Object.assign(now, { left: steps, printed: '', thrown: [] });
  let value: Value | undefined;
  try {
    value = await work();
  } catch (error) {
    now.thrown.push(error);
  }
  const [error] = now.thrown.filter((each) => each !== EXIT) as (Error | undefined)[];
  if (now.left < 0 || /timed out|call stack|Invalid string length/.test(String(error?.message))) return {};
  return error === undefined && value
    ? { value, steps: steps - now.left }
    : { raised: String(error?.name ?? 'an error') };
}

async function loads(source: string, context: Context): Promise<boolean> {
  return 'value' in (await outcomeOf(LOAD_STEPS, () => encoded(void evaluate(source, context))));
}

async function printedBy(program: string, seed: number, input: string): Promise<Value> {
  try {
    evaluate(program, contextOf(seed, input));
  } catch (error) {
    if (error !== EXIT) throw error;
  }
  for (let turns = 0; turns < TURNS; turns++) await turn();
  return encoded(now.printed);
}

async function run({ programs, entry, inputs, steps, seed }: Runs): Promise<Outcome[][]> {
  const called = entry?.owner ? `new ${entry.owner}().${entry.name}` : entry?.name;
  const all: Outcome[][] = [];
  for (const program of programs) {
    const [context, outcomes] = [contextOf(seed), [] as Outcome[]];
    for (const [place, input] of !entry || (await loads(program, context)) ? inputs.entries() : []) {
      const startedAt = performance.now();
      const work = () => (entry ? encoded(evaluate(`${called}(${input})`, context)) : printedBy(program, seed, input));
      outcomes.push(await outcomeOf(steps[place] as number, work));
      if (performance.now() - startedAt >= LIMIT_MS) break;
    }
    all.push(outcomes);
  }
  return all;
}

async function trace({ program, entry, tests }: { program: string; entry: Entry; tests: string[] }): Promise<Value[]> {
  const [context, calls] = [contextOf(0), [] as Value[]];
  let depth = 0;
  const block = (_name: string, body: () => void): void => body();
  // Arrays of another context fail strict comparisons, and no failure may hide the calls after it.
  const anything: unknown = new Proxy(() => {}, { get: () => anything, apply: () => anything });
  const require = (name: string): unknown => {
    if (/^(node:)?test$/.test(name)) return Object.assign(block, { describe: block, it: block, test: block });
    return /assert|chai/.test(name) ? anything : load(name);
  };
  Object.assign(context, { describe: block, it: block, test: block, expect: anything, assert: anything, require });
  context._mustfailWatch = (own: (...given: unknown[]) => unknown) =>
    function (this: unknown, ...given: unknown[]) {
      if (depth === 0 && calls.length < MAX_TRACED) calls.push(encoded(given));
      depth += 1;
      try {
        return own.apply(this, given);
      } finally {
        depth -= 1;
      }
    };
  const place = entry.owner ? `${entry.owner}.prototype.${entry.name}` : entry.name;
  for (const source of [program, `var candidate = ${place} = _mustfailWatch(${place})`, ...tests])
    await loads(source, context);
  return calls;
}

const send = (message: object): boolean => process.stdout.write(`${JSON.stringify(message)}\n`);
send({ type: 'ready' });
for await (const line of createInterface({ input: process.stdin })) {
  const { job, ask, given } = JSON.parse(line);
  send({ job, result: await (ask === 'run' ? run(given) : trace(given)) });
}
