// One of the threads on which `verify` checks a large grid.
import { parentPort, workerData } from 'node:worker_threads';
import { checkShare } from '../../ledger/verify/threads.js';

parentPort?.postMessage(await checkShare(workerData));
