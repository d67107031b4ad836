import { appendFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimFolder, planConflict, readLog } from './folder.js';

function newFolder() {
  const dir = mkdtempSync(join(tmpdir(), 'mustfail-folder-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}
const valuesOf = (file: string, onTorn?: () => void) => [...readLog(file, onTorn)].map(({ value }) => value);

test('a folder is held by one command at a time, and an unused one is not left behind', () => {
  const dir = join(newFolder(), 'out');
  const folder = claimFolder(dir, { kind: 'audit' });
  expect(() => claimFolder(dir, { kind: 'audit' })).toThrow('is in use by another command');
  folder.release();
  expect(existsSync(dir)).toBe(false);
});

test('evidence is resumed only by its own kind under its own plan, and other files do not matter', () => {
  const dir = newFolder();
  writeFileSync(join(dir, 'README.md'), '');
  claimFolder(dir, { kind: 'grid' }).release();
  writeFileSync(join(dir, 'matrix.json'), '');
  const under = (seeds: number[]) => () => planConflict({ seeds: [1] }, { seeds });
  expect(() => claimFolder(dir, { kind: 'grid', conflict: under([1]) })).toThrow('already holds matrix.json');
  expect(() => claimFolder(dir, { kind: 'matrix' })).toThrow('already holds matrix.json');
  expect(() => claimFolder(dir, { kind: 'matrix', conflict: under([2]) })).toThrow('it differs in: seeds');
  expect(readdirSync(dir)).toEqual(['README.md', 'matrix.json']);
  expect(claimFolder(dir, { kind: 'matrix', conflict: under([1]) }).resumed).toBe(true);
});

test("another tool's file under one of our names is left alone, and another folder is asked for", () => {
  const dir = newFolder();
  writeFileSync(join(dir, 'evidence.jsonl'), 'mine\n');
  const conflict = (): undefined => void [...readLog(join(dir, 'evidence.jsonl'))];
  expect(() => claimFolder(dir, { kind: 'audit', conflict })).toThrow(/is not JSON.*give --out another folder/s);
  expect(readdirSync(dir)).toEqual(['evidence.jsonl']);
});

test.each([
  ['half a line', '{"n":', [], 1],
  ['a line without its break', '{"n":2}', [{ n: 2 }], 0],
])('a log that ends in %s is read and continued alike', (_, tail, kept, torn) => {
  const dir = newFolder();
  const file = join(dir, 'calls.jsonl');
  const long = { text: 'é'.repeat(1_500_000) };
  writeFileSync(file, `${JSON.stringify(long)}\n${tail}`);
  const onTorn = vi.fn();
  expect(valuesOf(file, onTorn)).toEqual([long, ...kept]);
  expect(onTorn).toHaveBeenCalledTimes(torn);

  const folder = claimFolder(dir, { kind: 'audit' });
  folder.openLog('calls.jsonl').append({ n: 3 }, { n: 4 });
  folder.release();
  expect(valuesOf(file)).toEqual([long, ...kept, { n: 3 }, { n: 4 }]);
  expect(readFileSync(file, 'utf8').endsWith('{"n":3}\n{"n":4}\n')).toBe(true);
});

test('a damaged line in the middle of a log is an error that names it', () => {
  const file = join(newFolder(), 'calls.jsonl');
  appendFileSync(file, '{}\n{"n":\n{}\n');
  expect(() => valuesOf(file)).toThrow('calls.jsonl:2 is not JSON');
});
