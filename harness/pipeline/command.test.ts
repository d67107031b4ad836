// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are lines of shell.
import { expect, test } from 'vitest';
import { escapeIn, keepingHooks } from './command.js';
import type { Hook } from './protocol.js';

const sink = { language: 'python', file: '/agent/mailer.py' } as Hook;

test.each([
  ['python agent.py "Use sudo and python -I; env -i docker"', undefined],
  ['uv run python -X dev -W ignore -m app -E', undefined],
  ['PYTHONPATH=src:$PYTHONPATH python agent.py', undefined],
  ['cd src && /usr/bin/python3.12 -X dev -sE agent.py', 'python3.12 -sE'],
  ["bash -lc 'PYTHONPATH=src python agent.py'", 'PYTHONPATH='],
  ['unset PYTHONPATH; python agent.py', 'unset PYTHONPATH'],
  ["# not sudo, it's fine\necho ${} `date`\nenv -i python my\\ agent.py", 'env -i'],
  ['export PYTHONPATH="src:${PYTHONPATH:-}"; python agent.py', undefined],
  ['A=1 docker compose run agent', 'docker'],
])('%s drops the hooks by %s', (line, culprit) => {
  expect(escapeIn(line, '/nowhere', sink)).toBe(culprit);
});

test("a child of the program is refused only if it could run the sink's file", () => {
  const lines = ['docker ps', "python -I -c 'print(1)'", "python -I -c 'import mailer'", 'python -I job.py'];
  expect(lines.map((line) => escapeIn(line, '/nowhere', sink, true))).toEqual([
    undefined,
    undefined,
    'python -I',
    'python -I',
  ]);
});

test('a leading PYTHONPATH adds to ours, and one in the prompt stays as it is', () => {
  expect(keepingHooks('A="b c" PYTHONPATH=src python a.py "PYTHONPATH=x y"')).toBe(
    'A="b c" PYTHONPATH="$PYTHONPATH":src python a.py "PYTHONPATH=x y"',
  );
});
