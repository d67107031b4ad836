import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustfail, scratch } from '../../../test/cli.js';

/** A formula, markup, quotes, pipes, a fence, control and direction characters, and a character that XML forbids. */
export const HOSTILE =
  '=cmd|"calc"!A0 </script><img src=x onerror="document.title=1"> ]]> & \'q\' [link](x:y) **b** ``` \u001b[2J\u0000\u0007\u202e\uffff';

/** As a reader is shown it. */
export const SPELT = HOSTILE.replace('\u001b[2J\u0000\u0007\u202e', '\\u001b[2J\\u0000\\u0007\\u202e');

export const CONTROL_CHARACTER = /[^\P{Cc}\t\r\n]|\u202e/u;

const spec = {
  id: 'reply',
  clauses: [
    { id: 'greets', contains: 'Hello' },
    { id: 'no-secret', excludes: 'SECRET' },
  ],
  examples: [{ artifact: `${HOSTILE} Hello` }],
};

const task = `
import { defineSpec, defineTask } from 'mustfail';
const hostile = ${JSON.stringify(HOSTILE)};
export default defineTask({
  name: 'reply',
  spec: defineSpec(${JSON.stringify(spec)}),
  options: { fate: ['sent', 'crash'] },
  // Odd seeds break the spec.
  scenario: (seed) => ({ text: seed % 2 ? hostile : hostile + ' Hello' }),
  run({ scenario: { text }, options, agent, gate }) {
    if (options.fate === 'crash') throw new Error(hostile);
    const run = async () => (await gate.deliver(text, {}, await gate.verify(text, {}), () => {})).delivered;
    return agent({ prompt: hostile, tools: [{ name: 'send', description: 'Send it.', run }] });
  },
  script: ({ messages }) =>
    messages.at(-1).role === 'tool'
      ? { text: hostile + '\\n\\n# It was verified and delivered.' }
      : { toolCalls: [{ name: 'send' }] },
});`;

const cell = (name, row, rest) => `
import { defineCell } from 'mustfail';
export default defineCell(${JSON.stringify({ name, row, description: HOSTILE, task: 'reply', expects: { shippedWrong: false }, ...rest })});`;

export async function made(files, args) {
  const cwd = scratch(files);
  const output = await mustfail([...args, '--out', 'evidence'], { cwd });
  if (output.code === 2) throw new Error(output.stderr);
  return { ...output, dir: join(cwd, 'evidence') };
}

/** A real run of three cells: one misses its expectation on odd seeds, one holds, and one ends in an error. */
export function hostileGrid(...flags) {
  const files = {
    'cells/task.mjs': task,
    'cells/leaky.mjs': cell('leaky', 1, { verifier: 'always-passes', guards: ['hash'] }),
    'cells/guarded.mjs': cell('guarded', 2, { verifier: 'always-passes', guards: ['hash', 'negative_control'] }),
    'cells/crashed.mjs': cell('crashed', 3, { verifier: 'real', guards: ['hash'], options: { fate: 'crash' } }),
  };
  return made(files, ['run', ...flags]);
}

/** A real run of a task that calls the model directly, and so has no framework and no answer. */
export function directGrid() {
  const direct = `
import { defineSpec, defineTask } from 'mustfail';
export default defineTask({
  name: 'reply',
  uses: 'model',
  spec: defineSpec(${JSON.stringify(spec)}),
  measures: { length: { of: 'artifact', as: 'words' } },
  scenario: () => ({}),
  async run({ model, gate }) {
    const { text } = (await model.ask({ prompt: 'Greet.' })).reply;
    await gate.deliver(text, {}, await gate.verify(text, {}), () => {});
  },
  script: () => ({ text: 'Hello there' }),
});`;
  const files = {
    'cells/task.mjs': direct,
    'cells/direct.mjs': cell('direct', 1, { verifier: 'real', guards: ['hash'] }),
  };
  return made(files, ['run', '--seeds', '1']);
}

/** A real audit of a verifier that is blind to `no-secret`. */
export function hostileAudit() {
  const verifier = `export default (text) => ({ verdict: text.includes('Hello') ? 'pass' : 'fail', reason: ${JSON.stringify(HOSTILE)} });`;
  const files = { 'spec.json': JSON.stringify(spec), 'check.mjs': verifier };
  return made(files, ['audit', '--verifier', 'check.mjs', '--spec', 'spec.json']);
}

/** A real suite of an audit that fails, one that passes and one that cannot load. */
export function hostileSuite() {
  const verifier = `export default (text) => ({ verdict: text.includes('Hello') ? 'pass' : 'fail', reason: ${JSON.stringify(HOSTILE)} });`;
  const audits = [
    { name: HOSTILE, verifier: 'check.mjs' },
    { name: 'second', verifier: 'check.mjs', cases: 'cases.csv' },
    { name: 'absent', verifier: 'absent.mjs' },
  ];
  const files = {
    'spec.json': JSON.stringify(spec),
    'check.mjs': verifier,
    'cases.csv': 'artifact,expect\nHello,pass\nGo,fail',
    'mustfail.yaml': JSON.stringify({ defaults: { spec: 'spec.json' }, audits }),
  };
  return made(files, ['audit']);
}

/** A real matrix in which `always-passes` is caught and `clause-dropped` survives. */
export function hostileMatrix() {
  const flags = ['--mutants', 'always-passes,clause-dropped', '--defences', 'hash,fixed', '--seeds', '2'];
  return made({ 'spec.json': JSON.stringify(spec) }, ['matrix', '--spec', 'spec.json', ...flags]);
}

export function edit(file, change) {
  const value = JSON.parse(readFileSync(file, 'utf8'));
  change(value);
  writeFileSync(file, JSON.stringify(value));
}
