import { Worker } from 'node:worker_threads';

const watch = `
  const { workerData: parent } = require('node:worker_threads');
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), 250);
`;

/** A worker stuck in a loop never sees its input close, so another thread watches for the parent's death. */
export function dieWithParent(): void {
  new Worker(watch, { eval: true, workerData: process.ppid, execArgv: [] }).unref();
}
