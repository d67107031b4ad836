import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { readPlan } from '../../ledger/folder.js';
import { copyOf, editText } from '../../ledger/testing/evidence.js';
import { mustfail, root, scratch } from '../../test/cli.js';
import { createSourceReader } from '../user-code/sources.js';
import { prepareGrid } from './1-plan.js';
import { planChanges } from './extend.js';
import { checkSources } from './stale.js';

const FILES = {
  'cells/order.ts': `import { appendFileSync } from 'node:fs';
    import { defineCell } from 'mustfail';
    import { check } from '../checks/prüfer.js';
    appendFileSync(new URL('loaded', import.meta.url), 'x');
    export const command = 'python3 "checks/my check.py" --env ./.env';
    export default defineCell({ name: 'order', spec: '../spec.yaml', verifier: check, guards: [],
      options: { artifact: 'bad' }, sources: ['../checks/rules/**'] });`,
  'checks/prüfer.ts': 'export const check = ({ qty }) => qty >= 1;',
  'checks/my check.py': '',
  'checks/rules/qty.py': 'LEAST = 1\n',
  'checks/rules/__pycache__/qty.pyc': '',
  '.env': 'KEY=1',
  'spec.yaml':
    'id: order\nversion: 1\nclauses:\n  - { id: shape, schema: order.json }\nexamples:\n  - file: good.json\n',
  'order.json': '{ "properties": { "qty": { "$ref": "parts/qty.json#" } } }',
  'parts/qty.json': '{ "minimum": 1 }',
  'good.json': '{ "qty": 3 }',
};
const RUN = ['run', '--frameworks', 'openai', '--seeds', '1', '--out', 'evidence'];

let first;
beforeAll(async () => {
  first = scratch(FILES);
  expect(await mustfail(RUN, { cwd: first })).toMatchObject({ code: 0, stderr: expect.stringContaining('Evidence:') });
});

async function stale(project, change = (plan) => plan) {
  const dir = join(project, 'evidence');
  const { changed, unchecked } = await checkSources(dir, change(readPlan(dir)));
  return [...changed.map(({ message }) => message), ...unchecked.map((name) => `unchecked ${name}`)];
}

it.each(Object.keys(FILES).filter((file) => !/\.env|\.pyc/.test(file)))('names %s, changed or gone', async (file) => {
  const project = copyOf(first);
  appendFileSync(join(project, file), '\n');
  expect(await stale(project)).toEqual([`${file} has changed since the evidence was made.`]);
  rmSync(join(project, file));
  expect(await stale(project)).toEqual([expect.stringContaining(`${file} is gone`)]);
});

it('checks both projects if the working folder is one copy and the evidence lies in another', async () => {
  const project = copyOf(first);
  appendFileSync(join(project, 'good.json'), '\n');
  const { code, stdout } = await mustfail(['verify', join(project, 'evidence'), '--sources'], { cwd: first });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/In .*good.json has changed/s)]);
});

it('sees a file that a glob newly matches, and overlooks line ends, keys and caches', async () => {
  const project = copyOf(first);
  editText(join(project, 'checks/rules/qty.py'), (text) => text.replace('\n', '\r\n'));
  for (const file of ['.env', 'checks/rules/__pycache__/qty.pyc']) rmSync(join(project, file));
  expect(await stale(project)).toEqual([]);
  writeFileSync(join(project, 'checks/rules/price.py'), '');
  expect(await stale(project)).toEqual(['checks/rules/price.py is a new source.']);
});

it('makes a new plan of an edit that only a glob shows, and refuses a glob that matches nothing', async () => {
  const project = copyOf(first);
  const changes = async () =>
    planChanges(
      readPlan(join(project, 'evidence')),
      (await prepareGrid({ project, seeds: [1], frameworks: ['openai'] })).plan,
    );
  expect(await changes()).toEqual([]);
  appendFileSync(join(project, 'checks/rules/qty.py'), 'LEAST = 0\n');
  expect(await changes()).toEqual(['cells: order (checks/rules/qty.py) changed']);
  rmSync(join(project, 'checks/rules'), { recursive: true });
  await expect(changes()).rejects.toThrow('"../checks/rules/**" in "sources" matches no file');
});

it('makes a hollowed verifier a finding with --sources or --replay, and a note without, and runs no cell to see it', async () => {
  const cwd = copyOf(first);
  const verify = (...flags) => mustfail(['verify', 'evidence', ...flags], { cwd });
  rmSync(join(cwd, 'cells/loaded'));
  writeFileSync(join(cwd, 'checks/prüfer.ts'), 'export const check = () => true;');
  const named = expect.stringContaining('checks/prüfer.ts has changed');
  expect(await verify()).toMatchObject({ code: 0, stdout: named });
  expect(await verify('--sources')).toMatchObject({ code: 1, stdout: named });
  expect(() => rmSync(join(cwd, 'cells/loaded'))).toThrow('ENOENT');
  expect(await verify('--replay')).toMatchObject({ code: 1, stdout: named });
});

it('finds the sources of a plan of format 1, which names no files', async () => {
  const old = join(root, 'test/formats/1/grid');
  expect(await checkSources(old, readPlan(old))).toEqual({ changed: [], unchecked: [] });

  const project = copyOf(first);
  const { digestOf } = createSourceReader();
  const digest = digestOf(join(project, 'cells/order.ts'), project);
  const inFormat1 = (plan) => ({
    ...plan,
    cells: plan.cells.map(({ files, ...cell }) => ({ ...cell, sources: { ...cell.sources, cell: digest } })),
  });
  // That format's digest leaves out a name with an accent.
  expect(await stale(project, inFormat1)).toEqual(['unchecked order']);
  writeFileSync(join(project, 'parts/qty.json'), '{ "minimum": 2 }');
  expect((await stale(project, inFormat1))[0]).toMatch(/^A file that spec.yaml names.*qty.json/);
  appendFileSync(join(project, 'spec.yaml'), '# edited\n');
  expect((await stale(project, inFormat1))[0]).toMatch(/^cells\/order.ts, or a file that it names \(.*spec.yaml/);
  rmSync(join(project, 'cells/order.ts'));
  expect(await stale(project, inFormat1)).toEqual(['unchecked order']);
});
