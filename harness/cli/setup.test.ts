import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';

test.each([
  [['crewia'], 2, 'Did you mean "crewai"?'],
  [['openai'], 2, 'Only crewai needs setting up. openai is installed.'],
  [['crewai', '--python', './python2'], 2, '--python ./python2 is not Python 3.11 to 3.13'],
  [['crewai'], 3, 'CrewAI needs Python 3.11 to 3.13, and the PATH has none'],
])('setup %j on a machine without Python exits %i and makes nothing', async (args, code, message) => {
  const cwd = scratch();
  const result = await mustfail(['setup', ...args], { cwd, env: { PATH: cwd } });
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual([]);
});
