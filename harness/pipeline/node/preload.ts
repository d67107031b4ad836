// Node runs this before the user's program, in each of its processes and threads, because NODE_OPTIONS names it.
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread, parentPort } from 'node:worker_threads';
import { callHooked } from './calls.js';
import { keepHooksInChildren } from './children.js';
import { settings, tell } from './harness.js';
import { guardOverrides } from './overrides.js';
import { leadToBoundary } from './sockets.js';
import { checkCompiled, hookedSource, type Loaded, redirectReads } from './sources.js';

type Load = (url: string, context: object, next: (url: string, context: object) => Loaded) => Loaded;

keepHooksInChildren();
leadToBoundary();
if (Object.keys(settings.rewritten).length > 0) {
  Object.defineProperty(globalThis, '__mustfail', { value: callHooked });
  Object.defineProperty(globalThis, '__mustfailGuard', { value: guardOverrides });
  redirectReads();
  checkCompiled();
  const { registerHooks } = Module as { registerHooks?(hooks: { load: Load }): void };
  // The thread in which Node runs loaders has no parent port, and would register them a second time.
  const runsLoaders = !isMainThread && !parentPort;
  // Starting that thread is most of what the hooks cost, and these only start the process that runs the program.
  const launches = /[\\/](tsx|npm|npx)$/.test(process.argv[1] ?? '');
  if (registerHooks) registerHooks({ load: (url, context, next) => hookedSource(url, next(url, context)) });
  else if (!runsLoaders && !launches) Module.register(pathToFileURL(join(__dirname, 'loader.cjs')));
}
if (isMainThread) tell({ type: 'started' });
if (isMainThread && settings.service) reportWork();
Module.syncBuiltinESMExports();

/** A service is not stopped before its background work is done. */
function reportWork(): void {
  let told = 0;
  setInterval(() => {
    const count = process
      .getActiveResourcesInfo()
      .filter((kind) => /^(Timeout|Immediate|Process|FSReq)/.test(kind)).length;
    if (count !== told) tell({ type: 'work', process: process.pid, count });
    told = count;
  }, 50).unref();
}
