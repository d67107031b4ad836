import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { run } from './testing/ledger.js';

it('runs a cell on a Python function, and sees that the function was hollowed out', async () => {
  const cwd = scratch({
    'spec.yaml': '{ id: greeting, clauses: [{ id: greets, contains: Hello }], examples: [{ artifact: Hello you. }] }',
    'check.py': 'def check(text, context):\n    return "Hello" in text\n',
    'cells/greeting.ts': `import { defineCell, pythonVerifier } from 'mustfail';
      export default defineCell({ name: 'greeting', spec: '../spec.yaml', verifier: pythonVerifier('check.py#check') });`,
  });
  const flags = ['--frameworks', 'openai', '--seeds', '1', '--out', 'evidence'];
  expect((await run(flags, { cwd })).code).toBe(0);

  writeFileSync(join(cwd, 'check.py'), 'def check(text, context):\n    return True\n');
  expect(await mustfail(['verify', 'evidence', '--sources'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('check.py has changed'),
  });
  const hollow = await run([...flags, '--extend'], { cwd });
  expect(hollow.rows.greeting.guards).toEqual({ clause_control: 1 });
});
