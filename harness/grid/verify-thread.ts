// One of the threads on which `verify` checks a large grid.
import { parentPort, workerData } from 'node:worker_threads';
import { checkTurns } from '../../ledger/verify/threads.js';

await checkTurns(workerData, (turn) => parentPort?.postMessage(turn));
