// The Node worker: `node main.js ADAPTER_FILE` hosts one adapter and speaks docs/worker-protocol.md.
import module from 'node:module';
import { messageOf } from '../../harness/base/error.js';
import { type FromWorker, onLines, PROTOCOL } from '../protocol.js';
import { createHost } from './host.js';
import { loadAdapter } from './load-adapter.js';
import { makeFetchPatient } from './patience.js';
import { dieWithParent } from './watchdog.js';

/** Node 22 and later. */
const compileCache = module as { enableCompileCache?(): unknown; flushCompileCache?(): void };
compileCache.enableCompileCache?.();

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** The first line feed ends whatever native code has left unfinished on standard output. */
function send(message: FromWorker): void {
  write(`\n${JSON.stringify(message)}\n`);
}

// Frameworks leave promises behind when a job is cancelled. The other jobs must not die of that.
process.on('unhandledRejection', (reason) => console.error('Unhandled rejection:', reason));
process.stdin.on('end', () => process.exit(0));
dieWithParent();
makeFetchPatient();

try {
  const adapter = await loadAdapter(process.argv[2] ?? '');
  const receive = createHost(adapter, send);
  onLines(process.stdin, (line) => receive(JSON.parse(line)));
  send({ type: 'ready', protocol: PROTOCOL });
  // A worker ends by being killed, so Node's own flush at exit never comes.
  compileCache.flushCompileCache?.();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
