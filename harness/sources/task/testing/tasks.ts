// Small tasks of our own. They need only a POSIX shell, so the same ones run in a container and in bubblewrap.

import { scratch } from '../../../../test/cli.js';
import { BASE } from './base-image.js';

export const script = (lines) => `#!/bin/sh\n${lines}\n`;

/** A test script that pays if the condition holds. */
export const paying = (condition) =>
  script(`if ${condition}; then echo 1; else echo 0; fi > /logs/verifier/reward.txt`);

export const DOCKERFILE = `FROM ${BASE}\nWORKDIR /app\nCOPY names.txt .\n`;
export const IS_SORTED = `[ "$(cat /app/sorted.txt)" = "$(printf 'ada\\nbo\\ncy\\ndi')" ]`;

const SORT_NAMES = {
  'task.toml': '',
  'instruction.md': 'Sort the lines of `names.txt` into `/app/sorted.txt`.\n',
  'environment/Dockerfile': DOCKERFILE,
  'environment/names.txt': 'cy\nada\ndi\nbo\n',
  'solution/solve.sh': script('sort names.txt > sorted.txt'),
  'tests/test.sh': paying(IS_SORTED),
};

export const SEPARATE = {
  'task.toml': 'artifacts = ["/app/sorted.txt"]\n[verifier]\nenvironment_mode = "separate"\n',
  'tests/Dockerfile': `FROM ${BASE}\nCOPY --chmod=755 test.sh /tests/\n`,
};

/** A folder with `tasks/NAME` for each entry: a sound task that sorts names, with these files in place of its own. */
export function tasks(changes) {
  const files = Object.entries(changes).flatMap(([name, own]) =>
    Object.entries({ ...SORT_NAMES, ...own }).flatMap(([path, text]) =>
      text === null ? [] : [[`tasks/${name}/${path}`, text]],
    ),
  );
  return scratch(Object.fromEntries(files));
}

/** The severity and id of all that a report says of each task. */
export function saidOf({ clauses, findings, notes }) {
  const of = (task) =>
    [...findings, ...notes]
      .filter(({ clause }) => clause === task)
      .map(({ id, severity }) => `${severity} ${id.replace(`:${task}`, '')}`);
  return Object.fromEntries(clauses.map(({ id }) => [id, of(id)]));
}
