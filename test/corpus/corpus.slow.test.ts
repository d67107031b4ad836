import { expect, test } from 'vitest';
import { folders } from './members.js';
import { listOf, outcomesOf, problemsOf } from './outcomes.js';
import { unneeded } from './rules.js';

const audited = new Map();
async function onFirstSeed(folder) {
  if (!audited.has(folder)) audited.set(folder, await outcomesOf(folder, 1));
  return audited.get(folder);
}

test.for(folders())('%s', { timeout: 600_000 }, async (folder) => {
  const outcomes = await onFirstSeed(folder);
  await expect(listOf(outcomes)).toMatchFileSnapshot(`${folder}/expected.txt`);
  expect(outcomes.flatMap(problemsOf)).toEqual([]);
  const outdated = outcomes.filter(
    ({ member, result }) => (member.missed && result === 'found') || (member.accused && result === 'cleared'),
  );
  expect(outdated.map(({ member }) => `${member.title} no longer needs "missed" or "accused"`)).toEqual([]);
});

test('every kind of control or answer has a faulty member that only it catches', async () => {
  const outcomes = [];
  for (const folder of folders()) outcomes.push(...(await onFirstSeed(folder)));
  expect(unneeded(outcomes)).toEqual([]);
});
