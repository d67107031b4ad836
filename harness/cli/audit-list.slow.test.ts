import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';

const cwd = scratch({
  'spec.yaml': 'id: calm\nclauses: [{ id: calm, excludes: idiot }]\nexamples: [{ artifact: Thank you for writing. }]\n',
  'rows.jsonl': '{"answer":"294"}\n{"answer":"-1.5"}\n',
  'all.yaml': 'audits:\n  - { name: calm, spec: spec.yaml, command: touch called }\n',
  'check.mjs': "export default (text) => !text.includes('idiot');",
});
const audit = (...args) => mustfail(['audit', ...args], { cwd });

it('lists the controls that an audit with the same seed asks', async () => {
  const { controls } = JSON.parse((await audit('--spec', 'spec.yaml', '--seed', '3', '--list', '--json')).stdout);
  const { stdout } = await audit(
    '--spec',
    'spec.yaml',
    '--seed',
    '3',
    '--verifier',
    'check.mjs',
    '--out',
    'kept',
    '--json',
  );
  expect(controls).toHaveLength(JSON.parse(stdout).controls.drawn);
  const firm = controls.filter(({ expect, open }) => expect === 'fail' && !open).map(({ id }) => `${id}.txt`);
  expect(new Set(firm)).toEqual(new Set(readdirSync(join(cwd, 'kept/controls/fail'))));
});

it.for([
  [['--spec', 'spec.yaml', '--command', 'touch called'], /\ncalm\n[\s\S]* fail +in-markup .*\{\+.*idiot/],
  [['--config', 'all.yaml'], /^== calm\n[\s\S]* should pass\./],
  [
    ['--dataset', 'rows.jsonl', '--gold', 'answer', '--template', 'A: {{answer}}'],
    /row-1 +fail +sign-flipped +A: -294\n/,
  ],
])('calls nothing and writes nothing for %j', async ([args, printed]) => {
  expect(await audit(...args, '--list', '--out', 'unused')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(printed),
  });
  expect(['called', 'unused'].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

it.for([
  [[], /Name what it should check/],
  [['--spec', 'spec.yaml', '--control', 'none'], /No control has the id "none"/],
])('exits 2 for %j', async ([args, message]) => {
  expect(await audit(...args, '--list')).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
