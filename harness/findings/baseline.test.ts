import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { scratch } from '../../test/cli.js';
import { checkStored } from '../base/stored.js';
import { readBaseline, updateBaseline } from './baseline.js';
import { diffReports } from './diff.js';
import { judge } from './judge.js';

const finding = (extent, id = 'fault') =>
  ({ id, kind: 'fault', severity: 'finding', summary: 'erred', fault: '', extent }) as const;
const SEEN = { blind: false, past: 2, rows: ['12e3', 'b'], wrong: { short: 1 } };

function baselineOf(text?, name = 'b.yaml') {
  const file = join(scratch(text ? { [name]: text } : {}), name);
  return {
    file,
    update(found, whole = true) {
      updateBaseline(file, 'own', { found, lookedFor: () => whole, seed: 4 });
      checkStored('baseline', parse(readFileSync(file, 'utf8')), file, 2);
    },
    beyond: (extent, sameTrials = true) =>
      judge(
        [finding(extent)],
        { accepted: readBaseline(file).get('own') },
        { lookedFor: () => true, sameTrials: () => sameTrials },
      ).findings[0]?.beyond,
  };
}

it.each([
  [{}, undefined],
  [{ past: 1, rows: ['b'], wrong: {} }, undefined],
  [{ blind: true }, ['it is now blind']],
  [{ past: 2.5 }, ['past: 2.5, up from 2']],
  [{ rows: ['b', 'c'] }, ['rows: also c']],
  [{ wrong: { short: 2 } }, ['wrong short: 2, up from 1']],
  [{ wrong: { constructor: 1 } }, ['wrong constructor: 1, up from 0']],
])('a baseline and a diff hold a fault to what was seen: %j', (change, beyond) => {
  for (const name of ['b.yaml', 'b.json']) {
    const baseline = baselineOf(undefined, name);
    baseline.update([finding(SEEN)]);
    expect(baseline.beyond({ ...SEEN, ...change })).toEqual(beyond);
  }
  const [before, after] = [judge([finding(SEEN)]), judge([finding({ ...SEEN, ...change })])];
  expect(diffReports(before, after, { lookedFor: () => true }).result).toBe(beyond ? 'fail' : 'pass');
});

it('allows for chance in counts that cannot be made again, and still sees a fault spread', () => {
  const baseline = baselineOf();
  baseline.update([finding(SEEN)]);
  expect(baseline.beyond({ wrong: { short: 3, long: 1 } }, false)).toBeUndefined();
  expect(baseline.beyond({ wrong: { short: 6 } }, false)).toEqual(['wrong short: 6, up from 1']);
});

it('narrows or removes an entry only after a run that looked for all of it, and keeps "any"', () => {
  const { file, update } = baselineOf();
  update([finding(SEEN), finding({}, 'other')]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('past: 2', 'past: any'));
  const less = { blind: false, past: 1, rows: ['c'], wrong: {} };
  update([finding(less)], false);
  expect(
    readBaseline(file)
      .get('own')
      .map(({ extent }) => extent),
  ).toEqual([{ ...SEEN, past: 'any', rows: ['12e3', 'b', 'c'] }, {}]);
  update([finding(less)]);
  expect(readBaseline(file).get('own')).toEqual([
    { id: 'fault', reason: '', seed: 4, extent: { ...less, past: 'any' } },
  ]);
});

it('reads an entry of format 1 as it was meant, and rewrites only its own', () => {
  const entry = '    - id: fault\n      reason: Known. # why\n      rows: [ b ]\n';
  const baseline = baselineOf(`format: 1\naudits:\n  own:\n${entry}  other:\n${entry}`);
  expect(baseline.beyond({ ...SEEN, rows: ['b'] })).toBeUndefined();
  expect(baseline.beyond({ ...SEEN, blind: true })).toEqual(['it is now blind', 'rows: also 12e3']);
  baseline.update([finding(SEEN)]);
  expect(readFileSync(baseline.file, 'utf8')).toMatch(/^format: 2\n.*# why.*extent.* {2}other:\n.*rows: \[ b \]\n$/s);
  expect(baseline.beyond({ wrong: { short: 2 } })).toHaveLength(1);
});

it.each([
  ['extent: { wrong: { short: some } }', /b\.yaml:4: "short" must be a number/],
  ['extent: { rows: all }', /b\.yaml:4: "rows" must be "any"/],
  ['extent: 3', /b\.yaml:4: "extent" must be a mapping/],
])('refuses %s', (line, message) => {
  const { file } = baselineOf(`audits:\n  other:\n    - id: fault\n      ${line}\n`);
  expect(() => readBaseline(file).get('own')).toThrow(message);
});

it('bounds an entry of format 1 for a data set by the sentence that it kept', () => {
  const entryOn = (rows) =>
    baselineOf(
      `format: 1\naudits: { own: [{ id: fault, finding: "gives full marks to zero on ${rows} of 1,200 rows" }] }`,
    );
  expect(entryOn('2').beyond({ 'on every row': true })).toEqual(['it is now on every row']);
  expect(entryOn('1,190').beyond({ 'on every row': true })).toBeUndefined();
});
