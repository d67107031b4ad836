import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { generateKeys, signOffReceipt } from 'mustfail';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { drafts, honest, pass } from '../gate/testing/refund.js';

const [gate, reviewer] = [generateKeys(), generateKeys()];
const issue = async (draft) => (await pass({ verifier: honest, privateKey: gate.privateKey }, draft)).receipt;
const [good, bad] = [await issue(drafts.good), await issue(drafts.both)];
const approved = signOffReceipt(good, { name: 'Night\u001b[2J shift', decision: 'approve' }, reviewer.privateKey);
const asWindowsSaves = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');

const cwd = scratch({
  'gate.pub': asWindowsSaves(gate.publicKey),
  'gate.key': gate.privateKey,
  'reviewer.pub': reviewer.publicKey,
  'reviewer.key': reviewer.privateKey,
  'good.json': asWindowsSaves(JSON.stringify(good, null, 2)),
  'bare.json': JSON.stringify(good.envelope),
  'bad.json': JSON.stringify(bad),
  'approved.json': JSON.stringify(approved),
  'edited.json': JSON.stringify({ ...bad, verdict: 'pass' }),
  'good.txt': drafts.good,
  'bad.txt': drafts.both,
});
const run = (line) => mustfail(['receipt', ...line.split(' ')], { cwd });
const read = (file) => readFileSync(join(cwd, file), 'utf8');

test('keygen writes a private key for its owner alone, and never overwrites one', async () => {
  expect(JSON.parse((await run('keygen --out keys/new --json')).stdout).publicKeyFile).toBe('keys/new.pub');
  expect(statSync(join(cwd, 'keys/new.key')).mode & 0o777).toBe(0o600);
  const before = read('keys/new.key');
  expect(await run('keygen --out keys/new')).toMatchObject({ code: 2, stderr: expect.stringContaining('exists') });
  expect(read('keys/new.key')).toBe(before);
});

test.each([
  ['verify good.json --key gate.pub --artifact good.txt', 0, 'allows good.txt'],
  ['verify good.json --key gate.pub --artifact bad.txt', 1, '(hash)'],
  ['verify bad.json --key gate.pub', 0, 'refused by predicate'],
  ['verify bad.json --key gate.pub --artifact bad.txt', 1, '(predicate)'],
  ['verify edited.json --key gate.pub', 1, 'differs from the one that was signed'],
  ['verify good.json --key gate.pub --sign-off-key reviewer.pub', 1, 'needs 1 approval'],
  ['verify approved.json --key gate.pub', 0, /\(unknown key, .*\) approved by Night\\u001b/],
  ['verify good.json --key gate.key', 2, 'gate.key is a private key'],
  ['sign-off bad.json --key reviewer.key --name R --decision reject --out gate.key', 2, 'gate.key exists'],
])('receipt %s exits %i', async (line, code, said) => {
  const result = await run(line);
  expect(result.stdout + result.stderr).toMatch(said);
  expect(result.code).toBe(code);
});

test('a sign-off on a bare envelope leaves the signed bytes alone and meets a policy', async () => {
  expect((await run('sign-off bare.json --key reviewer.key --name Reviewer --decision approve --note ok')).code).toBe(
    0,
  );
  expect(JSON.parse(read('bare.json')).envelope).toEqual(good.envelope);
  const { stdout } = await run('verify bare.json --key gate.pub --sign-off-key reviewer.pub --json');
  expect(JSON.parse(stdout)).toMatchObject({
    result: 'pass',
    signOffs: [{ name: 'Reviewer', note: 'ok', trusted: true }],
  });
});
