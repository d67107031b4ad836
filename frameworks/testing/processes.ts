import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { builtFile } from '../../harness/base/package.js';

/** Starts a harness in a process group of its own, as a shell would. `body` has `pool`, and prints a line when it is set. */
export async function startParent(body) {
  const source = `
    import { createWorkerPool } from '${pathToFileURL(builtFile('frameworks/pool.js'))}';
    const pool = createWorkerPool();
    ${body}`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', source], { detached: true });
  const nextLine = async () => String((await once(parent.stdout, 'data'))[0]).trim();
  return { parent, nextLine, line: await nextLine() };
}
