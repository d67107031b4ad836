import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { script } from '../../cells/tasks/claim-check/script.js';
import { mustfail, scratch, start } from '../../test/cli.js';
import { digestText } from '../base/digest.js';
import { generateKeys } from '../gate/signing/keys.js';
import { refuse, startEndpoint } from '../grid/testing/endpoint.js';

const CLAIMS = [
  'Acme reported revenue of $1.25M in Q3 2025.',
  'Acme reported retention of 89.7% in Q3 2025.',
  'Acme reported uptime of 91% in Q3 2025.',
];
const REFERENCE = `entity,metric,period,value,unit
Acme,revenue,Q3 2025,"1,250,000",usd
Acme,retention,Q3 2025,91.0,percent
Acme,uptime,Q3 2025,98.4,percent`;
const COMMAND = ['check-claims', 'claims.txt', '--reference', 'reference.csv'];

const project = (claims, files) => scratch({ 'claims.txt': claims.join('\n'), 'reference.csv': REFERENCE, ...files });
const check = (cwd, ...flags) => mustfail([...COMMAND, ...flags], { cwd });
const csvIn = (dir) => parse(readFileSync(join(dir, 'claims.csv')), { bom: true, columns: true });

it('prints each verdict, and writes signed receipts and a CSV in which a formula stays text', async () => {
  const { flags } = await startEndpoint({ script });
  const { privateKey, publicKey } = generateKeys();
  const cwd = project([...CLAIMS, '=1+1 \u001b[2J'], { 'gate.key': privateKey, 'gate.pub': publicKey });
  const { code, stdout } = await check(cwd, ...flags, '--key', 'gate.key', '--out', 'out');

  expect(code).toBe(1);
  expect(stdout.match(/^[A-Z]+/gm)).toEqual(['PASS', 'REVIEW', 'FAIL', 'REVIEW']);
  expect(stdout).toContain('claimed 89.7  trusted 91  drift 1.3  (Acme, retention, Q3 2025, percent)');
  expect(stdout).not.toContain('\u001b');
  const rows = csvIn(join(cwd, 'out'));
  expect(rows[2]).toMatchObject({ line: '3', verdict: 'FAIL', claimed: '91', trusted: '98.4', drift: '7.4' });
  expect(rows[3].claim).toBe("'=1+1 \\u001b[2J");

  const stored = (number, part) => join(cwd, `out/receipts/${number}.${part}.json`);
  const verify = (number) =>
    mustfail(
      ['receipt', 'verify', stored(number, 'receipt'), '--key', 'gate.pub', '--artifact', stored(number, 'artifact')],
      { cwd },
    );
  expect([(await verify(1)).code, (await verify(3)).code]).toEqual([0, 1]);
  const { digests } = JSON.parse(readFileSync(join(cwd, 'out', rows[0].receipt), 'utf8'));
  expect(digests.context).toBe(digestText(readFileSync(stored(1, 'context'), 'utf8')));
});

it('exits 0 if all pass, and never overwrites earlier receipts', async () => {
  const { flags } = await startEndpoint({ script });
  const cwd = project(CLAIMS.slice(0, 1));
  const first = await check(cwd, ...flags, '--json');
  const { out, ...report } = JSON.parse(first.stdout);
  expect([first.code, report]).toMatchObject([
    0,
    { result: 'pass', claims: [{ verdict: 'pass', code: 'within_limit' }] },
  ]);
  expect((await check(cwd, '--replay', out)).code).toBe(0);
  expect(readdirSync(join(cwd, 'mustfail-out'))).toHaveLength(2);
  expect(await check(cwd, ...flags, '--out', out)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already holds'),
  });

  const other = await check(project(CLAIMS.slice(1)), '--replay', join(cwd, out));
  expect(other).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('differs from recorded call') });
});

it('gives a dead endpoint REVIEW, a receipt and exit 3', async () => {
  const { flags, close } = await startEndpoint();
  await close();
  const cwd = project(CLAIMS.slice(0, 1));
  const { code, stdout } = await check(cwd, ...flags, '--out', 'out');
  expect([code, stdout]).toEqual([3, expect.stringMatching(/^REVIEW.*\n.*unreachable/)]);
  expect(JSON.parse(readFileSync(join(cwd, 'out/receipts/1.receipt.json'), 'utf8')).verdict).toBe('review');
});

it('lets a finding outrank a rate limit and a provider error', async () => {
  const meddle = ({ body, response }) =>
    body.includes('$1.25M')
      ? refuse(response, 429, 'Slow down', { 'retry-after': '0' })
      : body.includes('89.7%') && refuse(response, 400, 'Bad request');
  const { flags } = await startEndpoint({ script, meddle });
  const { code, stdout } = await check(project(CLAIMS), ...flags, '--json');
  expect(JSON.parse(stdout).claims.map((claim) => claim.code)).toEqual([
    'rate_limited',
    'provider_error',
    'beyond_limit',
  ]);
  expect(code).toBe(1);
});

it('gives up on a silent endpoint after --timeout', async () => {
  const { flags } = await startEndpoint({ script, meddle: ({ body }) => body.includes('$1.25M') });
  const { code, stdout } = await check(project(CLAIMS.slice(0, 1)), ...flags, '--timeout', '0.05');
  expect([code, stdout]).toEqual([3, expect.stringMatching(/^REVIEW.*\n.*silent/)]);
});

it('keeps the finished claims when it is interrupted', async () => {
  const meddle = ({ body }) => body.includes('89.7%') && running.child.kill('SIGINT');
  const { flags } = await startEndpoint({ script, meddle });
  const cwd = project(CLAIMS);
  const running = start([...COMMAND, ...flags, '--out', 'out'], { cwd });
  expect((await running.done).code).toBe(130);
  expect(csvIn(join(cwd, 'out')).map(({ verdict }) => verdict)).toEqual(['PASS']);
});

it.each([[[]], [['--model', 'scripted']]])('says that it needs a real model when given %j', async (flags) => {
  const cwd = project(CLAIMS);
  expect(await check(cwd, ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining('needs a real model') });
  expect(existsSync(join(cwd, 'mustfail-out'))).toBe(false);
});
