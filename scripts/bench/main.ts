// Usage: npm run bench -- [ROW...] [--peers FOLDER] [--peer-node FILE] [--rounds N]. See docs/development.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { parseCount } from '../../harness/cli/flags.js';
import { runIsolated } from './isolation.js';
import { peerFile } from './peers.js';
import { PROMPTFOO } from './promptfoo.js';
import { TABLE_HEAD, tableLine } from './results.js';
import { calls, manyCalls } from './rows/calls.js';
import { code } from './rows/code.js';
import { concurrency } from './rows/concurrency.js';
import { dataset } from './rows/dataset.js';
import { frameworks } from './rows/frameworks.js';
import { gate, service } from './rows/gate.js';
import { help } from './rows/help.js';
import { live } from './rows/live.js';
import { pipeline } from './rows/pipeline.js';
import { python } from './rows/python.js';
import { recorder } from './rows/recorder.js';
import { rollouts } from './rows/rollouts.js';
import { scale } from './rows/scale.js';
import { start } from './rows/start.js';
import { tasks } from './rows/tasks.js';
import type { Bench, Row } from './types.js';

const rows: Record<string, Row> = {
  calls,
  'many-calls': manyCalls,
  concurrency,
  recorder,
  scale,
  help,
  start,
  gate,
  service,
  live,
  frameworks,
  pipeline,
  dataset,
  rollouts,
  code,
  tasks,
  python,
};

const command = new Command('npm run bench --')
  .addArgument(new Argument('[rows...]', 'what to measure (default: all)').choices(Object.keys(rows)))
  .option('--peers <folder>', 'where promptfoo and aimock are installed', (path) => resolve(path))
  .option('--peer-node <file>', 'a Node 22 or later, for promptfoo', (path) => resolve(path), process.execPath)
  .option('--rounds <n>', 'turns for each contender', parseCount, 3)
  .parse();
const settings = command.opts<Omit<Bench, 'folder'>>();
const names = command.args.length > 0 ? command.args : Object.keys(rows);

async function measure(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'mustfail-bench-'));
  const machine = `${availableParallelism()} cores, ${cpus()[0]?.model}, Node ${process.versions.node}`;
  console.log(`${machine}. Load average at the start: ${loadavg()[0]?.toFixed(1)}.\n\n${TABLE_HEAD}`);
  let missed = false;
  try {
    for (const name of names) {
      for (const result of await (rows[name] as Row)({ ...settings, folder })) {
        console.log(tableLine(result));
        missed ||= result.status === 'missed';
      }
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return missed ? 1 : 0;
}

const needsIsolation = names.some((name) => name.endsWith('calls')) && peerFile(settings, PROMPTFOO) !== undefined;
process.exitCode = (needsIsolation ? runIsolated() : undefined) ?? (await measure());
