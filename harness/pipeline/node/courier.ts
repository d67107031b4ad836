// The thread that carries a hook's messages to mustfail while the hook waits.

import { connect } from 'node:net';
import { type MessagePort, workerData } from 'node:worker_threads';
import { onLines } from '../../base/json.js';

const { port, answered, channel } = workerData as { port: MessagePort; answered: Int32Array; channel: string };

/** An empty line says that mustfail is gone. */
function answer(line: string): void {
  port.postMessage(line);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

const socket = connect(channel)
  .on('close', () => answer(''))
  .on('error', () => {});
onLines(socket, answer);
port.on('message', (line: string) => (socket.destroyed ? answer('') : socket.write(`${line}\n`)));
