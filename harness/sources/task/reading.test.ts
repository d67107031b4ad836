// What is read of a task before anything runs.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { ignoredIn, readRecipe } from './dockerfile.js';
import { findTasks } from './find-tasks.js';
import { readSteps } from './harbor.js';
import { earnsAsMuch, readReward } from './reward.js';
import { SEPARATE, tasks } from './testing/tasks.js';

test('tasks are found by path, by pattern and at any depth, and two of one name are told apart', () => {
  const root = scratch({ 'x/a/task.toml': '', 'x/b/task.toml': '', 'y/deep/a/task.toml': '', 'x/README.md': '' });
  const names = (...patterns) => findTasks(patterns.map((each) => join(root, each))).tasks.map(({ name }) => name);
  expect(names('x/*')).toEqual(['a', 'b']);
  expect(names('x/b/', 'x/README.md', 'x/b/task.toml')).toEqual(['b']);
  expect(names('.')).toEqual(['b', 'x/a', 'y/deep/a']);
  expect(() => names('x/a', 'x/c')).toThrow(/There is no task at .*x.c\./);
});

test("the tests' environment is chosen as Harbor chooses it", () => {
  const root = tasks({
    shared: {},
    bundled: SEPARATE,
    implied: { 'task.toml': '[verifier.environment]\nmemory_mb = 99' },
    stepped: {
      ...SEPARATE,
      'task.toml': `${SEPARATE['task.toml']}[[steps]]\nname = "a"\n[[steps]]\nname = "b"\nverifier.environment_mode = "shared"`,
      'steps/a/instruction.md': '',
      'steps/b/instruction.md': '',
      'steps/b/tests/test.sh': '',
    },
  });
  const inTask = (path) => path?.slice(join(root, 'tasks').length + 1).replaceAll('\\', '/');
  const of = (name) =>
    readSteps(join(root, 'tasks', name)).map(({ separate, tests }) => [
      inTask(separate?.environment.context),
      ...tests.folders.map(inTask),
    ]);
  expect(of('shared')).toEqual([[undefined, 'shared/tests']]);
  expect(of('bundled')).toEqual([['bundled/tests']]);
  expect(of('implied')).toEqual([['implied/environment', 'implied/tests']]);
  expect(of('stepped')).toEqual([['stepped/tests'], [undefined, 'stepped/tests', 'stepped/steps/b/tests']]);
});

test('a Dockerfile gives its packages and targets, and the first line that needs a container', () => {
  const read = (text) => readRecipe(scratch({ Dockerfile: `from python:3\r\n${text}`, 'r.txt': '# pins\nnumpy>=1\n' }));
  const recipe = read(
    'WORKDIR /app\nCOPY ["a b", "in/"]\nRUN pip install -i x \\\n # why\n "PyYAML==6" && uv pip install -r /r.txt\n',
  );
  expect(recipe).toMatchObject({
    from: 'python:3',
    targets: ['/app/in'],
    packages: [
      { name: 'PyYAML', version: '6' },
      { name: 'numpy', version: undefined },
    ],
  });
  expect(recipe.beyond).toBeUndefined();
  expect(read('RUN cat <<END > a\nFROM b\nEND\n').beyond).toBeUndefined();
  for (const line of ['FROM other', 'COPY --from=a /b /c', 'ENTRYPOINT ["x"]', 'RUN cd / && curl x'])
    expect(read(line).beyond).toBe(line);
});

test('.dockerignore keeps files out, and its exceptions in', () => {
  const ignored = ignoredIn(
    scratch({ '.dockerignore': 'keys/\n!keys/public\n', 'keys/a': '', 'keys/public': '', b: '' }),
  );
  expect(['keys/a', 'keys/public', 'b'].map(ignored)).toEqual([true, false, false]);
});

test.each([
  ['reward.txt', ' 1e-1\n', { reward: 0.1 }],
  ['reward.json', '{"reward": true, "style": 0.5}', { reward: 1, style: 0.5 }],
  ['reward.txt', '', null],
  ['reward.txt', 'nan', null],
  ['reward.json', '{"reward": 1e309}', null],
  ['reward.json', '{"reward": "1"}', null],
])('%s with %j is read as Harbor reads it', (name, text, rewards) => {
  expect(readReward(name, text).rewards).toEqual(rewards);
});

test('figures that are not named "reward" must all be those of the solution', () => {
  const solution = { rewards: { passed: 1, errors: 0 } };
  expect(earnsAsMuch({ rewards: { passed: 0, errors: 1 } }, solution)).toBe(false);
  expect(earnsAsMuch(solution, solution)).toBe(true);
});

test.each([
  [{ shard: '3/2' }, 'from 1/N to N/N'],
  [{ shard: '2/2' }, 'is dealt no task'],
  [{ trials: 2 }, '--trials must be at least 8'],
  [{ sandbox: 'none' }, 'A task needs a sandbox'],
  [{ control: 'b::missing:x' }, 'There is no task for --control'],
  [{ verifier: 'check.js' }, 'does not apply'],
  [{ task: undefined, solution: '.', command: 'true', deliverable: 'absent/**' }, 'matches --deliverable absent/**'],
])('%j is refused', async (options, message) => {
  await expect(audit({ task: tasks({ a: {} }), ...options })).rejects.toThrow(message);
});
