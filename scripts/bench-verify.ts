// Time and memory of `mustfail verify` on 1,000 and 10,000 runs, beside reading, hashing and parsing the same files.
// Usage: npm run build && npx tsx scripts/bench-verify.ts [ROUNDS]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtFile } from '../harness/base/package.js';
import { generateKeys } from '../harness/gate/signing/key-pair.js';
import { signReceipt } from '../harness/gate/signing/receipt.js';
import { deriveLedger } from '../ledger/derive.js';
import { readAttempts, readPlan, writePlan, writeTrace } from '../ledger/folder.js';
import { planDigest, plannedRuns } from '../ledger/plan.js';
import type { Trace, TraceEvent } from '../ledger/types.js';
import { writeLedger } from '../ledger/write.js';

const ROUNDS = Number(process.argv[2] ?? 3);
const RECORDED_SEEDS = 8;
const bin = builtFile('harness/cli/main.js');
const folder = mkdtempSync(join(tmpdir(), 'mustfail-bench-'));

const BARE = `
  const { readdirSync, readFileSync } = require('node:fs');
  const { createHash } = require('node:crypto');
  const runs = process.argv[1] + '/runs/';
  for (const cell of readdirSync(runs)) for (const name of readdirSync(runs + cell)) {
    const text = readFileSync(runs + cell + '/' + name, 'utf8');
    createHash('sha256').update(text).digest('hex');
    for (const line of text.trimEnd().split('\\n')) JSON.parse(line);
  }`;
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

const keys = generateKeys();

function reseeded(event: TraceEvent, seed: number): TraceEvent {
  if (!('receipt' in event) || !event.receipt) return event;
  const receipt = { ...event.receipt, controls: { ...event.receipt.controls, seed } };
  return { ...event, receipt: receipt.envelope ? signReceipt(receipt, keys.privateKey) : receipt };
}

/** The recorded runs of the default grid, repeated under further seeds. `verify` keeps nothing from run to run. */
async function grown(recorded: string, runs: number): Promise<string> {
  const dir = join(folder, String(runs));
  const small = readPlan(recorded);
  const plan = { ...small, seeds: Array.from({ length: runs / small.cells.length }, (_, index) => index + 1) };
  const digest = planDigest(plan);
  writePlan(dir, plan);
  for (const run of plannedRuns(plan)) {
    const [trace] = readAttempts(recorded, { ...run, seed: 1 + (run.seed % RECORDED_SEEDS) }) as [Trace];
    const publicKey = trace.start.publicKey && keys.publicKey;
    const events = trace.events.map((event) => reseeded(event, run.seed));
    writeTrace(dir, { ...trace, events, start: { ...trace.start, ...run, plan: digest, publicKey } });
  }
  writeLedger(dir, await deriveLedger(dir));
  return dir;
}

interface Usage {
  seconds: number;
  cpuSeconds: number;
  mebibytes: number;
}

function measure(args: string[]): Usage {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, ...args], {
    encoding: 'utf8',
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(stdout + stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr) as NodeJS.ResourceUsage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024 };
}

function usageBy(figure: (name: keyof Usage) => number): Usage {
  const rounded = (name: keyof Usage): number => Number(figure(name).toFixed(2));
  return { seconds: rounded('seconds'), cpuSeconds: rounded('cpuSeconds'), mebibytes: rounded('mebibytes') };
}

const median = (rounds: Usage[]): Usage =>
  usageBy((name) => rounds.map((round) => round[name]).sort((a, b) => a - b)[rounds.length >> 1] as number);
const ratio = (a: Usage, b: Usage): Usage => usageBy((name) => a[name] / b[name]);

try {
  const recorded = join(folder, 'recorded');
  const grid = ['run', '--frameworks', 'openai', '--seeds', String(RECORDED_SEEDS), '--out', recorded];
  execFileSync(process.execPath, [bin, ...grid], { cwd: folder, stdio: 'ignore' });
  const [small, large] = [await grown(recorded, 1000), await grown(recorded, 10_000)];
  const commands = [
    [bin, 'verify', small],
    [bin, 'verify', large],
    ['-e', BARE, large],
  ];
  const rounds = Array.from({ length: ROUNDS }, () => commands.map(measure));
  const [thousand, tenThousand, bare] = commands.map((_, index) =>
    median(rounds.map((round) => round[index] as Usage)),
  ) as [Usage, Usage, Usage];
  console.table({
    'verify, 1,000 runs': thousand,
    'verify, 10,000 runs': tenThousand,
    'read, hash and parse, 10,000 runs': bare,
    'verify ÷ read, hash and parse': ratio(tenThousand, bare),
    '10,000 runs ÷ 1,000': ratio(tenThousand, thousand),
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
