import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { moduleVerifier } from 'mustfail';
import { expect, onTestFinished, test } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { isRunning } from '../../test/is-running.js';
import { ask } from './testing/ask.js';

const cwd = scratch({
  'moody.mjs': `
    let calls = 0;
    export default async (mood) => {
      console.log('noise');
      if (mood === 'spin') for (;;);
      if (mood === 'exit') process.exit(0);
      if (mood === 'throw') throw new TypeError('no');
      if (mood === 'stray') await new Promise(() => setImmediate(() => { throw new Error('stray'); }));
      return { verdict: 'pass', assertions: ++calls };
    };`,
  'typed.ts': `
    export const parse = (text: string): void => { if (text !== process.env.WANTED) throw new Error('unwanted'); };
    export const other = (): boolean => true;`,
  'common.cjs': 'module.exports = { check: (text, { wanted }) => ({ valid: text === wanted }) };',
  'parent.mjs': `
    import { spawn } from 'node:child_process';
    export default () => ({ verdict: 'pass', assertions: spawn('sleep', ['100']).pid });`,
  'broken.mjs': 'throw new Error("no database");',
});

function open(reference, options) {
  const verifier = moduleVerifier(reference, { cwd, ...options });
  onTestFinished(verifier.close);
  return verifier;
}

test('the process is kept warm, and replaced when it exits, crashes or hangs', async () => {
  const moody = open('moody.mjs');
  expect(await ask(moody, 'throw')).toEqual({ verdict: 'error', reason: 'TypeError: no' });
  expect([(await ask(moody)).assertions, (await ask(moody)).assertions]).toEqual([1, 2]);
  expect(await ask(moody, 'exit')).toEqual({ verdict: 'error', reason: expect.stringContaining('exit code 0') });
  expect(await ask(moody, 'stray')).toEqual({ verdict: 'error', reason: expect.stringContaining('stray') });
  const [hung, bystander] = await Promise.all([ask(moody, 'spin', { timeoutMs: 50 }), ask(moody)]);
  expect(hung.reason).toMatch('timed out');
  expect(bystander).toEqual({ verdict: 'pass', assertions: 1 });
});

test('what a module started ends with it', async () => {
  const parent = open('parent.mjs');
  const { assertions: pid } = await ask(parent);
  expect(isRunning(pid)).toBe(true);
  await parent.close();
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
});

test('a named TypeScript export may throw to fail, and sees the extra variables', async () => {
  const parse = open('typed.ts#parse', { verdict: 'throws', env: { WANTED: 'a' } });
  expect(await ask(parse, 'a')).toEqual({ verdict: 'pass' });
  expect(await ask(parse, 'b')).toEqual({ verdict: 'fail', reason: 'Error: unwanted' });
});

test("a module's only function needs no name, and its verdict may be a field", async () => {
  const check = open('common.cjs', { verdict: '/valid' });
  const verdictFor = async (wanted) => (await ask(check, 'a', { context: { wanted } })).verdict;
  expect([await verdictFor('a'), await verdictFor('b')]).toEqual(['pass', 'fail']);
});

test('a script in another language is pointed to --command', () => {
  const cwd = scratch({ 'check.rb': '' });
  expect(() => moduleVerifier('check.rb', { cwd })).toThrow('--command');
});

test('a module that cannot be loaded says why, and never counts as failing', async () => {
  expect(() => open('none.ts')).toThrow('none.ts: there is no such file');
  await expect(open('common.cjs#chek').ready()).rejects.toThrow('Did you mean "check"?');
  const broken = await ask(open('broken.mjs', { verdict: 'throws' }));
  expect(broken).toEqual({ verdict: 'error', reason: expect.stringContaining('no database') });
});

test('a program that never closes it still ends, with its output its own', async () => {
  const program = `
    const { moduleVerifier } = await import(${JSON.stringify(join(root, 'dist/harness/verifiers/module.js'))});
    const result = await moduleVerifier('moody.mjs')('a', {}, { bytes: 'a', signal: new AbortController().signal });
    console.log(result.verdict);`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], { cwd });
  expect(stdout).toBe('pass\n');
});

test('fails only the calls that crash the process, and not those beside them', async () => {
  const cwd = scratch({
    'check.mjs': `export default async (text) => {
      if (text === 'exit') process.exit(1);
      if (text === 'throw') setTimeout(() => { throw new Error('late'); });
      await new Promise((done) => setTimeout(done, 50));
      return true;
    };`,
  });
  const verifier = moduleVerifier('check.mjs', { cwd });
  const texts = ['a', 'exit', 'b', 'c', 'throw'];
  const { signal } = new AbortController();
  const results = await Promise.all(texts.map((bytes) => verifier(bytes, {}, { bytes, signal })));
  await verifier.close();
  expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'error', 'pass', 'pass', 'error']);
});

test('a key of the environment that an error quotes is left out of the reason', async () => {
  const cwd = scratch({
    'check.mjs': "export default () => { throw new Error('Bad key ' + process.env.SHOP_API_KEY); };",
  });
  const verifier = moduleVerifier('check.mjs', { cwd, env: { SHOP_API_KEY: 'not-for-evidence' } });
  onTestFinished(verifier.close);
  expect((await ask(verifier, 'text')).reason).toBe('Error: Bad key [redacted-key]');
});
