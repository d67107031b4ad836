import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, root, scratch, start } from '../../test/cli.js';
import { evidence, serveRoles } from '../applications/deliberation/testing/roles.js';
import { commandPaths } from './testing/commands.js';

/** Makes the command take its pipes for a terminal. */
const TERMINAL = { NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=process.stderr.isTTY=true' };
const ESCAPE = '\u001b[';
const COLOUR = new RegExp(`${ESCAPE.replace('[', '\\[')}[\\d;]*m`);

/** In an order in which each finds its files: the command, its arguments and its exit code. */
const session = (url) => [
  ['init', ''],
  ['new cell', 'mine'],
  ['list', ''],
  ['run', '--cells stub_control --frameworks openai --seeds 1 --out grid'],
  ['verify', 'grid'],
  ['merge', 'grid --out merged'],
  ['diff', 'grid merged'],
  ['report', 'grid'],
  ['audit', '--verifier checks/refund-reply.ts --spec checks/refund-reply.yaml'],
  ['matrix', '--spec checks/refund-reply.yaml --mutants always-passes --seeds 1'],
  ['check-claims', 'claims.txt --reference reference.csv --replay recording', 1],
  ['receipt keygen', '--out gate'],
  ['receipt keygen', '--out reviewer'],
  ['deliberate', `Why? --evidence notes.txt --model small --base-url ${url} --key gate.key --out answer`],
  ['receipt sign-off', 'answer/receipt.json --key reviewer.key --name Reviewer --decision approve'],
  ['receipt verify', 'answer/receipt.json --key gate.pub'],
  ['record', `--base-url ${url} --out calls -- ${process.execPath} --version`],
  // These need Python and Redis to go any further.
  ['setup', 'nothing', 2],
  ['worker', '--queue nowhere', 2],
];

async function* play(env) {
  const cwd = scratch();
  cpSync(join(root, 'examples/check-claims'), cwd, { recursive: true });
  writeFileSync(join(cwd, 'notes.txt'), evidence.join('\n\n'));
  for (const [path, args, expected = 0] of session((await serveRoles()).url)) {
    const { code, stdout, stderr } = await mustfail(`${path} ${args}`.trim().split(' '), { cwd, env });
    expect(code, `${path}: ${stderr}`).toBe(expected);
    expect(stdout + stderr, path).not.toBe('');
    yield { path, output: stdout + stderr };
  }
}

it('has a step for every command', () => {
  const leaves = commandPaths().filter(({ command }) => command.commands.length === 0);
  const steps = [...new Set(session('').map(([path]) => path))];
  expect(steps.sort()).toEqual(leaves.map(({ path }) => path).sort());
});

it('writes no escape and redraws no line in a pipe', { timeout: 600_000 }, async () => {
  for await (const { path, output } of play({})) {
    for (const control of [ESCAPE, '\r']) expect(output, path).not.toContain(control);
  }
});

it('writes no colour on a terminal under NO_COLOR', { timeout: 600_000 }, async () => {
  for await (const { path, output } of play({ ...TERMINAL, NO_COLOR: '1' })) expect(output, path).not.toMatch(COLOUR);
});

it('does write colour on that terminal otherwise', async () => {
  const args = ['run', '--cells', 'stub_control', '--frameworks', 'openai', '--seeds', '1'];
  expect((await mustfail(args, { env: TERMINAL })).stdout).toMatch(COLOUR);
});

it('ends quietly when its reader closes the pipe', async () => {
  const { child, done } = start(['list']);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});

it('finishes a grid when the reader of its progress goes away', async () => {
  const { child, done } = start(['run', '--cells', 'real_full', '--frameworks', 'openai', '--seeds', '1']);
  child.stderr.destroy();
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('met its expectation') });
});
