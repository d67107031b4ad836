import { resolve } from 'node:path';
import type { Jiti } from 'jiti';
import { MustfailError, messageOf } from './error.js';
import { builtFile } from './package.js';

let loader: Promise<Jiti> | undefined;

async function createLoader(): Promise<Jiti> {
  const { createJiti } = await import('jiti');
  // The alias gives a user's file the running copy of mustfail, installed beside it or not.
  return createJiti(import.meta.url, { alias: { mustfail: builtFile('harness/index.js') }, interopDefault: false });
}

/** The exports of a user's TypeScript or JavaScript file. */
export async function importFile(file: string): Promise<Record<string, unknown>> {
  loader ??= createLoader();
  try {
    return await (await loader).import<Record<string, unknown>>(resolve(file));
  } catch (cause) {
    throw new MustfailError('input', `${file}: ${messageOf(cause).split('\nRequire stack')[0]}`, { cause });
  }
}
