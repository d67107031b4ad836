import { appendFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { fingerprintOf } from './fingerprint.js';

const files = {
  'check.py': `from policy import (\n  limits,\n)\nwords = open(HERE / "banned.txt").read()\nopen("calls.txt", "a")
RULES = "rules.yaml"\ndef check(text):\n  import late`,
  'policy/__init__.py': '',
  'policy/limits.py': 'from .deep import most',
  'policy/deep.py': '',
  'late.py': '',
  'web/late.ts': '',
  'banned.txt': '',
  'rules.yaml': '',
  'calls.txt': '',
  'unrelated.py': '',
  'check.ts': `import { rule } from '@acme/tone';\nimport list from './list.json';\nappendFileSync('calls.txt', '.');`,
  'packages/tone/src/index.ts': '',
  'list.json': '',
  'limits.py': `LOG = "seen.txt"\nopen(LOG, "a")\nWORDS = HERE / "banned.txt"\nname = f"conf/{stage}.json"\nprefix = "APP_"\nstrict: bool`,
  'conf/live.json': '',
  'seen.txt': '',
  'staged.py':
    'load(f"settings.{stage}.toml")\nload("chain.ini")\nopen(environ["RULES"])\nopen(environ["RULES_LOG"], "a")',
  'settings.live.toml': '',
  'chain.ini': 'words = banned.txt\nlog = calls.txt',
  run: '#!/bin/sh\npython3 check.py "$1" >> calls.txt',
};

it.each([
  ['verifier', 'check.py#check', 'policy/__init__.py policy/deep.py late.py banned.txt rules.yaml'],
  ['verifier', 'check.ts', 'packages/tone/src/index.ts list.json'],
  ['command', 'python limits.py --rules list.json', 'banned.txt conf/live.json list.json'],
  ['verifier', 'staged.py', 'settings.live.toml chain.ini banned.txt'],
  ['command', './run {}', 'run policy/deep.py'],
  ['command', 'python3 -m policy.limits {} >> calls.txt', 'policy/deep.py'],
])('of the %s %s changes with %s, and not with a log or an unrelated file', (_, target, loaded) => {
  process.chdir(scratch(files));
  onTestFinished(() => process.chdir(root));
  const fingerprint = () => fingerprintOf({ commands: [target], out: 'out' });
  const changesWith = (file) => {
    const before = fingerprint();
    appendFileSync(file, '\n');
    return fingerprint() !== before;
  };
  expect([...loaded.split(' '), 'calls.txt', 'seen.txt', 'unrelated.py', 'web/late.ts'].filter(changesWith)).toEqual(
    loaded.split(' '),
  );
});

it('changes with a variable that the code uses, and not with a key or one of the terminal', () => {
  process.chdir(scratch({ ...files, '.env': '' }));
  onTestFinished(() => {
    process.chdir(root);
    vi.unstubAllEnvs();
  });
  const fingerprint = () => fingerprintOf({ commands: ['python limits.py'], out: 'out' });
  const changesWith = (set) => (name) => {
    const before = fingerprint();
    set(name);
    return fingerprint() !== before;
  };
  const names = ['APP_STRICT', 'PYTHONOPTIMIZE', 'APP_KEY', 'OPENAI_BASE_URL'];
  expect([...names, 'TMUX_PANE'].filter(changesWith((name) => vi.stubEnv(name, '1')))).toEqual(names.slice(0, 2));
  expect(names.filter(changesWith((name) => appendFileSync('.env', `${name}=1\n`)))).toEqual(names.slice(0, 2));
});

it('changes with the file that a variable names, unless that is a log', () => {
  const folder = scratch(files);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('RULES', 'list.json').stubEnv('RULES_LOG', 'seen.txt');
  const fingerprint = () => fingerprintOf({ commands: ['staged.py'], folder, out: 'out' });
  const before = fingerprint();
  appendFileSync(`${folder}/seen.txt`, '.');
  expect(fingerprint()).toBe(before);
  appendFileSync(`${folder}/list.json`, '[]');
  expect(fingerprint()).not.toBe(before);
});

it('takes code that leads to too many files for changed', () => {
  const chain = Array.from({ length: 2001 }, (_, at) => [`m${at}.py`, `import m${at + 1}`]);
  const folder = scratch(Object.fromEntries(chain));
  const fingerprint = (file) => fingerprintOf({ commands: [file], folder, out: 'out' });
  expect(fingerprint('m0.py')).not.toBe(fingerprint('m0.py'));
  expect(fingerprint('m1990.py')).toBe(fingerprint('m1990.py'));
});
