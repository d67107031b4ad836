import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandVerifier } from 'mustfail';
import { afterEach, expect, test, vi } from 'vitest';
import { scratch } from '../../test/cli.js';
import { isRunning } from '../../test/is-running.js';
import { ask, jsonSpec } from './testing/ask.js';

afterEach(() => vi.unstubAllEnvs());
const traceback = "printf 'Traceback (most recent call last):\\nKeyError: 1\\n' >&2; exit 1";

test.each([
  ['exit 0', undefined, 'pass'],
  ['echo too long >&2; exit 1', undefined, 'fail'],
  ['exit 2', undefined, 'error'],
  ['kill -9 $$', undefined, 'error'],
  ['./no-such-check', undefined, 'error'],
  [traceback, undefined, 'error'],
  [`'${process.execPath}' -e 'null.x'`, undefined, 'error'],
  [traceback, 'throws', 'fail'],
  ['./no-such-check', 'throws', 'error'],
  ['echo loading; echo True', 'value', 'pass'],
  [`printf '{\\n"verdict": "review"\\n}'`, 'value', 'review'],
  ['true', 'value', 'error'],
  [`echo '{"r":{"ok":false}}'; exit 1`, '/r/ok', 'fail'],
  [`echo '{"r":{"ok":true}}'; exit 1`, '/r/ok', 'error'],
  [`echo '{"r":{}}'`, '/r/ok', 'error'],
  ['head -c 3000000 /dev/zero; echo; echo pass', 'value', 'pass'],
])('%s, read as %s, is a verdict of %s', async (command, verdict, expected) => {
  expect((await ask(commandVerifier(command, { verdict }), 'a'.repeat(200_000))).verdict).toBe(expected);
});

test('a command that prints a fail and exits 0 has passed, and the reason names the mode that reads it', async () => {
  expect(await ask(commandVerifier('echo False'), 'a')).toEqual({
    verdict: 'pass',
    reason: expect.stringContaining('--verdict value'),
  });
  expect(await ask(commandVerifier('echo 0 tests fail'), 'a')).toEqual({ verdict: 'pass' });
});

test.each(['cat > got', 'cp {} got', 'cp "{}" got', 'cat <{} >got', 'test -s {context} && cat > got'])(
  '%s gets the artifact as it is, never as shell text',
  async (command) => {
    const cwd = scratch();
    const bytes = '$(touch ran); `touch ran` \'"{context}" é\r\n';
    expect((await ask(commandVerifier(command, { cwd }), bytes)).verdict).toBe('pass');
    expect(readFileSync(join(cwd, 'got'), 'utf8')).toBe(bytes);
    expect(readdirSync(cwd)).toEqual(['got']);
  },
);

test('files work in an awkward temporary folder, are removed, and leave no path in a reason', async () => {
  const temporary = join(scratch({ "it's here/keep": '' }), "it's here");
  vi.stubEnv('TMPDIR', temporary);
  const verifier = commandVerifier('echo {} "$(cat {context})" $EXTRA catch{}; exit 1', { env: { EXTRA: 'set' } });
  const { reason } = await ask(verifier, '{"a":1}', { spec: jsonSpec, context: { due: 5 } });
  expect(reason).toBe('artifact.json {"due":5} set catch{}');
  expect(readdirSync(temporary)).toEqual(['keep']);
});

test.each([
  ['its time is up', 'wait', true],
  ['it exits', 'exit 0', false],
])("a command's children end when %s", async (_, ending, abort) => {
  const cwd = scratch();
  const controller = new AbortController();
  const verifier = commandVerifier(`sleep 100 & echo $! > partial; mv partial pid; ${ending}`, { cwd });
  const result = verifier('a', {}, { bytes: 'a', signal: controller.signal });
  await expect.poll(() => existsSync(join(cwd, 'pid')), { timeout: 30_000 }).toBe(true);
  if (abort) controller.abort();
  expect((await result).verdict).toBe(abort ? 'error' : 'pass');
  const pid = Number(readFileSync(join(cwd, 'pid'), 'utf8'));
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
});

test('an empty command, which would pass everything, and a missing folder are errors', () => {
  expect(() => commandVerifier(' ')).toThrow('The command is empty');
  expect(() => commandVerifier('true', { cwd: join(scratch(), 'none') })).toThrow('no such folder');
});
