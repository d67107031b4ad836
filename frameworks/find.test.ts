import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { root, scratch } from '../test/cli.js';
import { findFrameworks } from './find.js';

const builtIn = ['ai-sdk', 'anthropic', 'crewai', 'langgraph', 'openai-agents', 'openai', 'strands'];
const file = (fields) => `import { defineFramework } from 'mustfail';\nexport default defineFramework({ ${fields} });`;
const adapter = (packages) => file(`name: 'mine', wire: 'chat', packages: ${JSON.stringify(packages)}, run() {}`);
const named = async (name, folder) => (await findFrameworks(folder)).find((entry) => entry.name === name);

beforeEach(() => vi.stubEnv('MUSTFAIL_PYTHON', ''));
afterEach(() => vi.unstubAllEnvs());

test("finds the built-in frameworks, and does not take the checkout's source for a user's", async () => {
  expect((await findFrameworks(root)).map(({ name }) => name)).toEqual(builtIn);
  const { VERSION } = await import('openai/version');
  expect(await named('openai', root)).toMatchObject({ wire: 'chat', versions: { openai: VERSION } });
});

describe("a user's framework", () => {
  test('comes last, with the versions installed beside it', async () => {
    const folder = scratch({
      'frameworks/mine.ts': adapter(['@acme/agents']),
      'frameworks/mine.test.ts': 'throw 1',
      'frameworks/_shared.ts': 'throw 1',
      'frameworks/mine/worker.js': 'throw 1',
      'node_modules/@acme/agents/package.json': '{ "version": "2.0.1" }',
    });
    expect((await findFrameworks(folder)).slice(builtIn.length)).toMatchObject([
      { name: 'mine', versions: { '@acme/agents': '2.0.1' }, file: join(folder, 'frameworks/mine.ts') },
    ]);
  });

  test('names the command that installs what is missing', async () => {
    const { versions, install } = await named('mine', scratch({ 'frameworks/mine.ts': adapter(['@acme/x', 'ai']) }));
    expect(versions).toBeNull();
    expect(install).toMatch(/^npm install @acme\/x ai@\d+\.\d+\.\d+$/);
  });

  test('may be a command', async () => {
    const source = file(`name: 'mine', wire: 'messages', command: ['./agent'], versions: () => ({ agent: '3' })`);
    const entry = await named('mine', scratch({ 'frameworks/mine.js': source }));
    expect(entry).toMatchObject({ wire: 'messages', command: ['./agent'], versions: { agent: '3' } });
  });

  test.each([
    ['export const mine = 1;', 'Write `export default defineFramework'],
    [file(`name: 'mine', wire: 'chat', pakages: [], run() {}`), 'Did you mean "packages"?'],
    [file(`name: '../mine', wire: 'chat', command: ['x']`), '`name` must be'],
    [file(`name: 'mine', wire: 'grpc', command: ['x']`), '`wire` must be'],
    [file(`name: 'mine', wire: 'chat', command: 'python agent.py'`), '`command` must be a list'],
    [file(`name: 'mine', wire: 'chat', command: ['x'], run() {}`), 'not both'],
    [file(`name: 'mine', wire: 'chat', packages: []`), 'Give a `run` function'],
    [file(`name: 'mine', wire: 'chat', run() {}`), '`packages` must list'],
    [file(`name: 'mine', wire: 'chat', command: ['x'], versions() { throw new Error('no luck'); }`), 'no luck'],
    [file(`name: 'strands', wire: 'chat', command: ['x']`), 'already defined'],
  ])('is refused with its file and the mend: %#', async (source, mend) => {
    const error = await findFrameworks(scratch({ 'frameworks/mine.ts': source })).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'input', message: expect.stringContaining(mend) });
    expect(error.message).toContain('mine.ts: ');
  });
});

describe('crewai', () => {
  const environment = (name) => ({
    [`${name}/bin/python`]: '',
    [`${name}/lib/python3.12/site-packages/crewai_core-9.dist-info/METADATA`]: '',
    [`${name}/lib/python3.12/site-packages/crewai-1.15.2.dist-info/METADATA`]: '',
  });

  test('is installed once its setup has finished', async () => {
    const missing = { versions: null, install: 'npx mustfail setup crewai' };
    expect(await named('crewai', scratch())).toMatchObject(missing);
    expect(await named('crewai', scratch(environment('.venv-crewai')))).toMatchObject(missing);
    const folder = scratch({ ...environment('.venv-crewai'), '.venv-crewai/installed-requirements.txt': '' });
    const { versions, command } = await named('crewai', folder);
    expect([versions, command[0]]).toEqual([{ crewai: '1.15.2' }, join(folder, '.venv-crewai/bin/python')]);
  });

  test('takes the interpreter that MUSTFAIL_PYTHON names', async () => {
    const python = join(scratch(environment('mine')), 'mine/bin/python');
    vi.stubEnv('MUSTFAIL_PYTHON', python);
    const { versions, command } = await named('crewai', scratch());
    expect([versions, command[0]]).toEqual([{ crewai: '1.15.2' }, python]);
    vi.stubEnv('MUSTFAIL_PYTHON', `${python}-missing`);
    expect(await named('crewai', scratch())).toMatchObject({
      versions: null,
      install: expect.stringContaining('unset MUSTFAIL_PYTHON'),
    });
  });
});
