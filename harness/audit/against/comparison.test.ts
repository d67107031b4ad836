import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../audit.js';

const folder = scratch({
  'cases.csv': 'artifact,expect\nsorry,pass\nSorry,pass\nno,fail\nnever,fail\n',
  'rows.jsonl': '{"answer": "18"}\n{"answer": "7"}\n',
});
const [cases, dataset] = [join(folder, 'cases.csv'), join(folder, 'rows.jsonl')];

it('tells the controls that a change mended from those that it broke', async () => {
  const report = await audit({ cases, verifier: (text) => text === 'sorry', against: (text) => text !== 'no' });
  expect(report.against).toMatchObject({ of: 'control', compared: 4, gained: 0, lost: 2, mended: 1, broken: 1 });
  expect(report.against.shifts.map(({ shown }) => shown[0].text)).toEqual(['Sorry', 'never']);
  expect(report.against.findings).toMatchObject({
    mended: ['false-pass:cases'],
    broken: [expect.stringMatching(/^false-fail/)],
  });
  expect(report.warnings).toContain('The verifier gets 1 control wrong that the old version got right.');
});

it('does not take a crash for a mend', async () => {
  const verifier = (text) => (text === 'never' ? JSON.parse(text) : text !== 'no');
  expect((await audit({ cases, verifier, against: (text) => text !== 'no' })).against).toMatchObject({
    lost: 1,
    mended: 0,
  });
});

it('finds no change between two that are alike, and gives an old grader the template of the new', async () => {
  const boxed = (text, { gold }) => text === `\\boxed{${gold}}`;
  const same = await audit({ dataset, gold: 'answer', verifier: boxed, against: boxed });
  expect(same.against).toMatchObject({ gained: 0, lost: 0 });
  const changed = await audit({
    dataset,
    gold: 'answer',
    verifier: boxed,
    against: (text, { gold }) => text.includes(gold),
  });
  expect(changed.against.compared).toBeGreaterThan(changed.controls.run * 0.8);
  expect([changed.result, changed.against.gained, changed.against.oldResult]).toEqual(['pass', 0, 'fail']);
});

it('refuses an old version that does not load, before any call', async () => {
  let calls = 0;
  await expect(audit({ cases, verifier: () => ++calls > 0, against: join(folder, 'gone.py') })).rejects.toThrow(
    /gone\.py/,
  );
  expect(calls).toBe(0);
});
