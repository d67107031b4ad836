import { join } from 'node:path';
import { loadSpec } from 'mustfail';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';

const hello = Buffer.from('cff0e8e2e5f2', 'hex');
const cwd = scratch({
  'spec.yaml': 'id: greeting\nclauses:\n  - { id: hello, contains: Привет }\nexamples:\n  - file: example.txt\n',
  'example.txt': Buffer.concat([hello, Buffer.from(', Anna.')]),
});
const audit = ['audit', '--spec', 'spec.yaml', '--command', 'grep -q Привет'];

test('a file that may be in either of two encodings stops the command, and --encoding reads it', async () => {
  const [assumed, named] = await Promise.all([
    mustfail([...audit, '--out', 'assumed'], { cwd }),
    mustfail([...audit, '--out', 'named', '--encoding', 'windows-1251'], { cwd }),
  ]);
  expect(assumed.stderr).toMatch(/example\.txt.*Windows-1252.*--encoding/);
  expect(assumed.code).toBe(2);
  expect(named).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Unicode') });
});

test("loadSpec's encoding reaches the files that the spec names", async () => {
  const spec = await loadSpec(join(cwd, 'spec.yaml'), { encoding: 'windows-1251' });
  expect(spec.data.examples[0].artifact).toBe('Привет, Anna.');
});
