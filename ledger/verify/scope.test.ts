import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { generateKeys } from '../../harness/gate/signing/keys.js';
import { deriveLedger } from '../derive.js';
import { writeLedger } from '../ledger-file.js';
import { copyOf, editJson, editText, findingsOf, record, reseal, traceFile } from '../testing/evidence.js';
import { verifyLedger } from './verify.js';

let evidence;
beforeAll(async () => {
  evidence = await record('--cells', 'stub_named,stub_control', '--frameworks', 'openai', '--seeds', '2');
});
const edited = (change) => {
  const dir = copyOf(evidence);
  change(dir);
  return dir;
};
const inLedger = (change) => (dir) => editJson(join(dir, 'ledger.json'), change);
const inMarkdown = (from, to) => (dir) => editText(join(dir, 'ledger.md'), (text) => text.replace(from, to));
const withoutTrace = (dir) => rmSync(traceFile(dir, 'stub_control/openai-s1'));

describe('one cell', () => {
  it.each([
    ['a figure of ledger.json', inLedger(({ cells }) => cells[1].delivered++)],
    ['a figure of ledger.md', inMarkdown(/(?<=stub_control \| )2\/2/, '1/2')],
    ['a row of ledger.md', inMarkdown(/\| stub_control .*\n/, '')],
    ['a deleted trace', withoutTrace],
    ['an added trace', (dir) => cpSync(traceFile(dir, 'stub_named/openai-s1'), traceFile(dir, 'stub_control/x-s1'))],
  ])('answers for %s of its own, and not of another', async (_, change) => {
    const dir = edited(change);
    expect(await findingsOf(dir, { cell: 'stub_control' })).toMatch(/^stub_control/);
    expect(await findingsOf(dir, { cell: 'stub_named' })).toBe('');
  });

  it('cannot be rewritten alone', async () => {
    await expect(verifyLedger(evidence, { cell: 'stub_named', rewrite: true })).rejects.toThrow('Leave out --cell');
  });

  it('is not hidden by a trace in doubt in another', async () => {
    const dir = edited(withoutTrace);
    inLedger(({ cells }) => cells[0].checkRan++)(dir);
    expect((await verifyLedger(dir)).findings.map(({ cell }) => cell)).toEqual(['stub_control', 'stub_named']);
  });
});

describe('ledger.md', () => {
  it('must be there', async () => {
    expect(await findingsOf(edited((dir) => rmSync(join(dir, 'ledger.md'))))).toBe(': There is no ledger.md.');
  });

  it('must have the rows of the frameworks too', async () => {
    expect(await findingsOf(edited(inMarkdown(/^\| openai .*\n/gm, '')))).toMatch(/^: ledger.md lacks .* on openai/);
  });

  it('may say less if another release wrote it, but nothing false', async () => {
    const dir = edited(inLedger((ledger) => (ledger.mustfail = '0.0.1')));
    inMarkdown(/\| stub_control .*\n/, '')(dir);
    expect(await findingsOf(dir)).toBe('');
    inMarkdown(/(?<=stub_named \| )2\/2/, '1/2')(dir);
    expect(await findingsOf(dir)).toMatch('Bytes bound is "1/2"');
  });
});

describe('the notes and the result', () => {
  const { privateKey, publicKey } = generateKeys();

  it('are inconclusive where runs are missing', async () => {
    const dir = edited(withoutTrace);
    await reseal(dir);
    expect(await verifyLedger(dir)).toMatchObject({ result: 'inconclusive', findings: [] });
  });

  it('tell a signature that was checked from one that was not', async () => {
    const dir = copyOf(evidence);
    writeLedger(dir, await deriveLedger(dir), { privateKey });
    expect((await verifyLedger(dir, { publicKey })).notes).toEqual(['The ledger is signed by the given key.']);
    expect((await verifyLedger(dir)).notes).toEqual([expect.stringContaining('was not checked')]);
    await expect(verifyLedger(evidence, { publicKey: 'none' })).rejects.toThrow('not an Ed25519 public key');
  });

  it.each([
    [0, 'which gives the same figures'],
    [1, 'by which 1 figure would change'],
  ])('count what a newer derivation changes: %d', async (step, words) => {
    const dir = edited(inLedger((ledger) => (Object.assign(ledger, { derivation: 0 }).total.errors += step)));
    expect((await verifyLedger(dir)).notes).toEqual([expect.stringContaining(words)]);
  });

  it('name the attempt that a finding is in, once', async () => {
    const run = 'stub_named/openai-s1';
    const dir = edited((dir) => cpSync(traceFile(dir, run), traceFile(dir, `${run}.a2`)));
    const { findings } = await verifyLedger(dir);
    expect(findings.map(({ message }) => message.slice(0, 10))).toEqual(['Attempt 2:', 'Attempt 2:']);
  });

  it('name no cell for a ledger that is invalid outside its cells', async () => {
    expect(await findingsOf(edited(inLedger((ledger) => delete ledger.total)))).toMatch(/^: .* is not a valid ledger/);
  });
});
