import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit, defineSpec } from '../../index.js';

const spec = defineSpec({
  id: 'reply',
  clauses: [{ id: 'polite', excludes: 'idiot' }],
  examples: [{ artifact: 'Thanks for writing.' }],
});

const folder = scratch({
  'banned.txt': 'idiot',
  'check.mjs': `
    import { readFile } from 'node:fs/promises';
    const load = () => readFile(new URL('banned.txt', import.meta.url), 'utf8');
    let banned;
    export async function early(text) {
      const known = banned;
      banned = await load();
      return known === undefined || !text.includes(known);
    }
    export const waiting = async (text) => !text.includes((banned ??= await load()));`,
});

it.each([
  ['early', ['passes-first-call']],
  ['waiting', []],
])('tries a known-bad as the first call of a new process: %s', async (name, ids) => {
  const { findings } = await audit({ spec, verifier: `${join(folder, 'check.mjs')}#${name}` });
  expect(findings.map(({ id }) => id)).toEqual(ids);
});
