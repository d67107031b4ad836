import { appendFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { fingerprintOf } from './fingerprint.js';

const files = {
  'check.py': `from policy import (\n  limits,\n)\nwords = open(HERE / "banned.txt").read()\nopen("calls.txt", "a")
RULES = "rules.yaml"\ndef check(text):\n  import late`,
  'policy/__init__.py': '',
  'policy/limits.py': 'from .deep import most',
  'policy/deep.py': '',
  'late.py': '',
  'banned.txt': '',
  'rules.yaml': '',
  'calls.txt': '',
  'unrelated.py': '',
  'check.ts': `import { rule } from '@acme/tone';\nimport list from './list.json';\nappendFileSync('calls.txt', '.');`,
  'packages/tone/src/index.ts': '',
  'list.json': '',
  run: '#!/bin/sh\npython3 check.py "$1" >> calls.txt',
};

it.each([
  ['verifier', 'check.py#check', 'policy/__init__.py policy/deep.py late.py banned.txt rules.yaml'],
  ['verifier', 'check.ts', 'packages/tone/src/index.ts list.json'],
  ['command', './run {}', 'run policy/deep.py'],
  ['command', 'python3 -m policy.limits {} >> calls.txt', 'policy/deep.py'],
])('of the %s %s changes with %s, and not with a log or an unrelated file', (option, target, loaded) => {
  process.chdir(scratch(files));
  onTestFinished(() => process.chdir(root));
  const fingerprint = () => fingerprintOf({ [option]: target, out: 'out' });
  const changesWith = (file) => {
    const before = fingerprint();
    appendFileSync(file, '\n');
    return fingerprint() !== before;
  };
  expect([...loaded.split(' '), 'calls.txt', 'unrelated.py'].filter(changesWith)).toEqual(loaded.split(' '));
});
