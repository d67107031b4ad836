import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { editJson, editText, findingsOf, record, reseal, traceFile } from '../../ledger/testing/evidence.js';
import { mustfail, scratch } from '../../test/cli.js';
import { defineCell, runGrid } from '../index.js';

it('goes on after a folder that cannot be replayed, and lets a finding outrank it', async () => {
  const cwd = scratch();
  const elsewhere = defineCell({
    name: 'elsewhere',
    task: 'order-draft',
    verifier: 'real',
    expects: { delivered: false },
  });
  const record = (cell, out) =>
    runGrid({ cells: [cell], frameworks: ['openai'], seeds: [1], project: cwd, out: join(cwd, out) });
  await Promise.all([record(elsewhere, 'a'), record('real_full', 'b')]);

  const unchecked = await mustfail(['verify', 'a', 'b', '--replay', '--json'], { cwd });
  expect(JSON.parse(unchecked.stdout).folders).toMatchObject([
    { result: 'inconclusive', findings: [], notes: [expect.stringContaining('needs the code of elsewhere')] },
    { result: 'pass', notes: [expect.stringContaining('Replayed 1 run')] },
  ]);
  expect(unchecked.code).toBe(3);

  editJson(join(cwd, 'b/ledger.json'), ({ cells }) => cells[0].delivered++);
  expect(await mustfail(['verify', 'a', 'b', '--replay'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Could not replay[\s\S]*delivered is 1/),
  });
});

it('finds in a folder that is large enough for threads what it finds in a small one', async () => {
  const dir = await record('--cells', 'stub_control', '--frameworks', 'openai', '--seeds', '1000');
  expect(await findingsOf(dir)).toBe('');

  editJson(join(dir, 'ledger.json'), ({ cells }) => cells[0].delivered++);
  expect(await findingsOf(dir)).toContain('delivered is');

  const first = readFileSync(traceFile(dir, 'stub_control/openai-s1'), 'utf8');
  editText(traceFile(dir, 'stub_control/openai-s1000'), () => first.replace(/"seed":1\b/g, '"seed":1000'));
  await reseal(dir);
  expect(await findingsOf(dir)).toContain('a copy of stub_control/openai-s1');
});
