import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { shellPath } from './shell.js';

test.each(['', "'", '"'])('the shell reads an awkward path as it is, within %j', (quote) => {
  const path = '/tmp/it\'s "$HOME" `x` \\ *';
  const line = `printf %s ${quote}${shellPath(path, quote)}${quote}`;
  expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(path);
});

test.each([
  ['C:\\Temp\\RUNNER~1\\a.txt', undefined, 'C:\\Temp\\RUNNER~1\\a.txt'],
  ['C:\\Users\\A B\\a.txt', undefined, '"C:\\Users\\A B\\a.txt"'],
  ['C:\\Users\\A B\\a.txt', '"', 'C:\\Users\\A B\\a.txt'],
  ['C:\\%OS%\\a.txt', undefined, '"C:\\"^%"OS"^%"\\a.txt"'],
])('for cmd.exe, %s within %s is %s', (path, within, expected) => {
  expect(shellPath(path, within, true)).toBe(expected);
});
