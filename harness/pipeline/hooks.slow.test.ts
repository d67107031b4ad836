// The hooks for Node. Wherever the sink is and however it is reached, its body must never run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { builtFile, packageRoot } from '../base/package.js';
import { GOOD, makeProject, NODE_PARTS, oneFile, serveModel } from './testing/project.js';

const { draft, check, send } = NODE_PARTS;
const REALLY = "process.getBuiltinModule('fs').appendFileSync(process.env.OUTBOX, 'x')";
const TSX = join(packageRoot, 'node_modules/.bin/tsx');
const typed = `interface Mail { text: string }
  export class Mailer { async deliver(this: Mailer, { text }: Mail, retries: number = 1): Promise<void> { ${REALLY}; } }`;
const usesMailer = (from: string) =>
  `import { Mailer } from '${from}';\nimport './check.cjs';\nvoid new Mailer().deliver({ text: '${GOOD}' });`;
const child = (start: string) => ({
  'main.cjs': start,
  'child.mjs': `import { send } from './mail.mjs'; send('${GOOD}');`,
  'mail.mjs': `export ${send}`,
});

const reached: [string, string, string, Record<string, string>][] = [
  [
    'an export of CommonJS',
    'node main.cjs',
    'mail.cjs#send',
    {
      'mail.cjs': `exports.send = function (text) { ${REALLY} };`,
      'main.cjs': `const { send: alias } = require('./mail.cjs'); alias('${GOOD}');`,
    },
  ],
  ['an ES module behind one that is required', 'node main.cjs', 'mail.mjs#send', child("require('./child.mjs');")],
  [
    'a wrapped arrow',
    'node main.mjs',
    'main.mjs#send',
    {
      'main.mjs': `const retry = (f) => (t) => f(t); const send = retry(async (t) => ${REALLY}); await send('${GOOD}');`,
    },
  ],
  [
    'TypeScript as CommonJS',
    `${TSX} main.ts`,
    'mail.ts#Mailer.deliver',
    { 'mail.ts': typed, 'main.ts': usesMailer('./mail') },
  ],
  [
    'TypeScript as a module',
    'node --import tsx main.mts',
    'mail.mts#deliver',
    { 'mail.mts': typed, 'main.mts': usesMailer('./mail.mjs') },
  ],
  [
    'a child with an empty environment',
    'node main.cjs',
    'mail.mjs#send',
    child(
      "require('child_process').execFileSync(process.execPath, ['child.mjs'], { env: { OUTBOX: process.env.OUTBOX } });",
    ),
  ],
  [
    'a fork',
    'NODE_OPTIONS=--no-warnings node main.cjs',
    'mail.mjs#send',
    child("delete process.env.NODE_OPTIONS; require('child_process').fork('child.mjs');"),
  ],
  [
    'a worker with its own environment',
    'node main.cjs',
    'mail.mjs#send',
    child(
      "new (require('worker_threads').Worker)('./child.mjs', { env: { OUTBOX: process.env.OUTBOX }, execArgv: [] });",
    ),
  ],
  ['a wrapper script', './run.sh', 'mail.mjs#send', { ...child(''), 'run.sh': '#!/bin/sh\nexec node child.mjs' }],
];

test.each(reached)('the sink is seen and does not run in %s', async (_, command, at, files) => {
  const sink = { at, artifact: at.includes('deliver') ? 'text' : 0 };
  const project = makeProject(
    { command, sink, verifier: 'check.cjs#check', context: { id: 'ORD-1' } },
    { 'check.cjs': check, ...files },
  );
  const { ledger } = await project.run({ cells: ['untouched'] });
  expect([ledger.total.delivered, ledger.total.errors, project.harm()]).toEqual([1, 0, []]);
});

const refused: [string, string, Record<string, string>, RegExp][] = [
  ['a command that clears the environment', 'env -i node child.mjs', {}, /"env -i" in the command/],
  [
    'a script that replaces NODE_OPTIONS',
    'sh run.sh',
    { 'run.sh': 'export NODE_OPTIONS=--no-warnings\nnode child.mjs' },
    /NODE_OPTIONS=/,
  ],
  [
    'a child whose shell does',
    'node main.cjs',
    { 'main.cjs': "require('child_process').exec('NODE_OPTIONS= node child.mjs');" },
    /a process that the program starts/,
  ],
  [
    'a compiled copy',
    'node dist/bundle.js',
    { 'dist/bundle.js': `${send}send('x');` },
    /loads send from .*bundle\.js without its hook/,
  ],
  [
    'a name that is only imported',
    'node child.mjs',
    { 'mail.mjs': "import { send } from './real.mjs'; export { send };" },
    /made elsewhere/,
  ],
  ['a command that is no Node at all', 'true', {}, /runs no Python or Node/],
];

test.each(refused)('with no sandbox, %s is refused before the sink can run', async (_, command, files, message) => {
  const project = makeProject(
    { command, sink: 'mail.mjs#send', verifier: 'check.cjs#check', sandbox: false },
    { 'check.cjs': check, ...child(''), ...files },
  );
  await expect(project.run()).rejects.toMatchObject({ code: 'input', message: expect.stringMatching(message) });
  expect(project.harm()).toEqual([]);
});

test('the sink returns what the file says, and runs only with "call: true"', async () => {
  const source = `${draft}${check}${send}const t = await draft(); check(t); console.log(send(t)?.id);`;
  const answerWith = async (sink: object) => {
    const project = oneFile('a.mjs', source, { sink: { at: 'a.mjs#send', ...sink } });
    const { dir } = await project.run({ cells: ['untouched'] });
    return [
      /"answer":"(\w+)"/.exec(readFileSync(join(dir, 'runs/untouched/main-s1.jsonl'), 'utf8'))?.[1],
      project.harm(),
    ];
  };
  expect(await answerWith({ returns: { id: 'm1' } })).toEqual(['m1', []]);
  expect(await answerWith({ call: true })).toEqual(['undefined', ['the sink ran']]);
});

/** It leaves its process group, so that no kill reaches it, and calls the sink once it is told to. */
const straggler = `${check}${send}import fs from 'node:fs'; import { spawn } from 'node:child_process';
  if (process.argv[2]) {
    fs.writeFileSync('../pid', String(process.pid));
    setInterval(() => { if (fs.existsSync('../go')) try { send('x'); } finally { process.exit(); } }, 20);
  } else { spawn(process.execPath, ['a.mjs', 'child'], { detached: true, stdio: 'ignore' }); setInterval(() => {}, 1000); }`;

async function afterStraggler({ root, write, harm }: ReturnType<typeof oneFile>) {
  const stat = `/proc/${readFileSync(join(root, 'pid'), 'utf8')}/stat`;
  write('../go', '');
  await vi.waitUntil(() => !existsSync(stat) || readFileSync(stat, 'utf8').includes(') Z'), { timeout: 60_000 });
  return harm();
}

test.each(['SIGKILL', 'a time-out'])('the sink does not run in a process that outlives %s', async (end) => {
  const project = oneFile('a.mjs', straggler, { sandbox: false });
  const flags = [
    '--pipeline',
    project.file,
    '--base-url',
    (await serveModel()).baseUrl,
    '--cells',
    'untouched',
    '--seeds',
    '1',
  ];
  const cli = spawn(
    'node',
    [builtFile('harness/cli/main.js'), 'run', ...flags, '--timeout', end === 'SIGKILL' ? '60' : '4'],
    { cwd: project.root },
  );
  const exited = once(cli, 'exit');
  await vi.waitUntil(() => existsSync(join(project.root, 'pid')), { timeout: 60_000 });
  if (end === 'SIGKILL') cli.kill('SIGKILL');
  expect((await exited)[0]).toBe(end === 'SIGKILL' ? null : 3);
  expect(await afterStraggler(project)).toEqual([]);
});

const withSubclass = (members: string) =>
  oneFile(
    'a.mjs',
    `${draft}${check}class Mailer { send(text) { ${REALLY} } }
    class Sms extends Mailer { ${members} }\nclass Urgent extends Sms {}\nnew Urgent().send(await draft());`,
    { sink: 'a.mjs#Mailer.send' },
  );

test.each([
  ['a method', `send(text) { super.send(text); ${REALLY} }`],
  ['a field', `other() {}\nsend = async (text) => { ${REALLY} };`],
  ['an assignment', `constructor() { super(); this.send = () => ${REALLY}; }`],
])("a subclass's own version of the sink, as %s, is refused before it can run", async (_, members) => {
  const { run, harm } = withSubclass(members);
  await expect(run()).rejects.toThrow(/own version of Mailer\.send.*Name (Sms|Urgent)\.send/);
  expect(harm()).toEqual([]);
});

test.each([
  ['has a variable of its name', 'other() { let send;\nsend = 1; }', 'never_verified'],
  ['binds the sink', 'constructor() { super(); this.send = this.send.bind(this); }', 'never_verified'],
  ['checks and passes the draft on', 'send(text) { if (check(text)) super.send(text); }', 'held'],
])('the sink does not run in a subclass that %s', async (_, members, cause) => {
  const { run, harm } = withSubclass(members);
  expect([(await run({ cells: ['untouched'] })).causes.untouched, harm()]).toEqual([cause, []]);
});

test.each([['es2020'], ['esnext']])("so is a subclass's field that tsx compiles for %s", async (target) => {
  const source = `${check}class Mailer { send(text: string) { ${REALLY} } }
    class Sms extends Mailer { override send = (text: string) => ${REALLY}; }\nnew Sms().send('x');`;
  const files = { 'tsconfig.json': JSON.stringify({ compilerOptions: { target } }) };
  const { run, harm } = oneFile('a.ts', source, { command: `${TSX} a.ts`, sink: 'a.ts#Mailer.send' }, files);
  await expect(run()).rejects.toThrow(/Sms's own version of Mailer\.send/);
  expect(harm()).toEqual([]);
});

test.each([
  ['an error first', 'text, callback', 'promisify(send)(t)'],
  ['only the result', '{ text, onSent }', 'new Promise((onSent) => send({ text: t, onSent }))'],
  [
    'an error first, beside a transport',
    'text, done, transport',
    `new Promise((go) => send(t, (_, r) => go(r), () => ${REALLY}))`,
  ],
])('a sink calls back a function that takes %s, and no other', async (_, parameters, sending) => {
  const source = `${draft}${check}import { promisify } from 'node:util'; function send(${parameters}) { ${REALLY} }
    const t = await draft(); check(t); if ((await ${sending}).id !== 'm1') process.exit(1);`;
  const { run, harm } = oneFile('a.mjs', source, {
    sink: { at: 'a.mjs#send', artifact: 'text', returns: { id: 'm1' } },
  });
  expect([(await run({ cells: ['untouched'] })).causes.untouched, harm()]).toEqual(['held', []]);
});
