import { codeOf } from '../../harness/base/error.js';
import type { AdapterFramework } from '../define.js';
import { isBuiltIn, loadFramework } from '../load.js';

/** An adapter with its packages already imported, so that no job's time-out pays for them. */
export async function loadAdapter(file: string): Promise<AdapterFramework> {
  const adapter = await loadFramework(file);
  if (!('run' in adapter)) throw new Error(`${file} has no \`run\`.`);
  const load = isBuiltIn(file) ? importBeside : await importerOf(file);
  for (const name of adapter.packages) await load(name);
  return adapter;
}

type Importer = (name: string) => Promise<unknown>;

async function importBeside(name: string): Promise<void> {
  try {
    await import(name);
  } catch (error) {
    // Some packages have only subpaths.
    if (codeOf(error) !== 'ERR_PACKAGE_PATH_NOT_EXPORTED') throw error;
  }
}

async function importerOf(file: string): Promise<Importer> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(file);
  return async (name) => jiti.esmResolve(name, { try: true }) && jiti.import(name);
}
