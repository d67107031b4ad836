// Stands in for test/cli.ts under Stryker, which sees nothing of what happens in a child process.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { TestRunner } from 'vitest';

export const SCRATCH = resolve('scratch');

export function scratch(files = {}) {
  mkdirSync(SCRATCH, { recursive: true });
  const folder = mkdtempSync(`${SCRATCH}/`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A test that calls the command is left out. Evidence that a hook asks for, with `--out` last, is recorded once. */
export async function mustfail(args) {
  TestRunner.getCurrentTest()?.context.skip();
  const command = args.slice(0, -1);
  const kept = resolve('recorded', command.join('_'));
  if (!existsSync(kept)) {
    const options = { cwd: scratch(), env: { PATH: process.env.PATH }, encoding: 'utf8' };
    const { status, stderr } = spawnSync(process.execPath, [process.env.MUTATION_BIN, ...command, kept], options);
    if (status !== 0) return { code: status, stderr };
  }
  cpSync(kept, args.at(-1), { recursive: true });
  return { code: 0, stderr: '' };
}
