import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { audit, defineSpec } from '../index.js';
import { readAudit, verifyAudit } from './evidence.js';
import { spec, verifierWith } from './testing/refund.js';

const verifier = verifierWith({ 'no-legacy-value': () => true });

async function audited(options = {}) {
  const out = scratch();
  return { out, report: await audit({ spec, verifier, out, ...options }) };
}

function edit(file, change) {
  const value = JSON.parse(readFileSync(file, 'utf8'));
  change(value);
  writeFileSync(file, JSON.stringify(value, null, 1));
}

it('derives the same report again, whatever the layout of the files', async () => {
  const { out, report } = await audited();
  edit(join(out, 'evidence.json'), () => {});
  expect(readAudit(out)).toEqual(report);
  expect(await verifyAudit(out)).toEqual({ problems: [], notes: [] });
});

it.each([
  ['audit.json', (report) => Object.assign(report, { result: 'pass' }), /"result" in audit\.json/],
  ['evidence.json', ({ calls }) => calls.pop(), /evidence\.json has changed/],
  ['evidence.json', ({ controls }) => Object.assign(controls[0], { bytes: 'x' }), /Control \w+ does not break/],
])('shows an edit of %s', async (file, change, problem) => {
  const { out } = await audited();
  edit(join(out, file), change);
  expect((await verifyAudit(out)).problems.join()).toMatch(problem);
});

it('refuses evidence of a newer format', async () => {
  const { out } = await audited();
  edit(join(out, 'evidence.json'), (evidence) => Object.assign(evidence, { format: 2 }));
  expect(() => readAudit(out)).toThrow(/format 2/);
});

it('says that a function clause is not derived again', async () => {
  const holds = (text) => text.startsWith('Dear');
  const clauses = [{ id: 'greets', holds, violations: ['Oi, you'] }];
  const greeting = defineSpec({ id: 'greeting', clauses, examples: [{ artifact: 'Dear customer' }] });
  const { out } = await audited({ spec: greeting, verifier: holds });
  expect(await verifyAudit(out)).toEqual({ problems: [], notes: [expect.stringContaining('"greets" is a function')] });
});

it('writes the controls as files that a correct verifier gets right', async () => {
  const { out } = await audited();
  const read = (file) => readFileSync(join(out, 'controls', file), 'utf8');
  const index = read('index.jsonl').trim().split('\n').map(JSON.parse);
  expect(new Set(index.map((entry) => entry.expect))).toEqual(new Set(['pass', 'fail']));
  for (const entry of index) expect(verifierWith()(read(entry.file), entry.context)).toBe(entry.expect === 'pass');
});

it('writes over no other audit and no other folder', async () => {
  const { out, report } = await audited();
  await expect(audit({ spec, verifier, out, seed: 2 })).rejects.toThrow(/evidence of another audit/);
  await expect(audit({ spec, verifier, out: scratch({ 'mine.txt': '' }) })).rejects.toThrow(/not an empty folder/);
  expect(await audit({ spec, verifier, out })).toEqual(report);
});
