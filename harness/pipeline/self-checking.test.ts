import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selfCheckOf } from './self-checking.js';
import { makeProject } from './testing/project.js';

const CHECK = 'approved = set()\ndef check(text):\n    approved.add(text)\n';

test.each([
  ['a.py', `${CHECK}def send(\n    text,\n):\n    if check(text):\n        post(text)\n`, 'calls the verifier check'],
  [
    'a.py',
    `${CHECK}def vet(t):\n    return check(t)\ndef send(text):\n    vet(text)\n`,
    'calls the verifier check, through vet',
  ],
  [
    'a.py',
    `${CHECK}def send(text):\n    if text in approved:\n        post(text)\n`,
    'decides by "approved", which the verifier check sets',
  ],
  ['a.py', `${CHECK}def send(text):\n    """Call check(text) first."""\n    post(text)\ncheck("x")\n`, undefined],
  ['a.py', `${CHECK}def run(t):\n    check(t) and send(t)\ndef send(text):\n    subprocess.run(text)\n`, undefined],
  [
    'a.py',
    'def check(t):\n    seen = []\n    seen.append(t)\ndef send(t):\n    seen = post(t)\n    if seen:\n        log()\n',
    undefined,
  ],
  [
    'a.ts',
    'const check = (t) => t;\nconst send = tool({ execute: async ({ t }) => check(t) && post(t) });',
    'calls the verifier check',
  ],
  [
    'a.ts',
    'let ok;\nfunction check(t) {\n  ok = t;\n}\nfunction send(t) {\n  if (ok) post(t);\n}',
    'decides by "ok", which the verifier check sets',
  ],
  ['a.ts', 'function check(t) {}\nfunction send(t) {\n  // check(t) comes first\n  schema.check(t);\n}', undefined],
])('in %s, the sink of %j %s', async (name, source, does) => {
  const file = join(makeProject({}, { [name]: source }).folder, name);
  expect(await selfCheckOf({ file, name: 'send' }, { file, name: 'check' }, [file])).toBe(does);
});
