// Times the HTML report of 10,000 runs: 250 real runs on the scripted model, each copied under 40 seeds.
// Usage: npm run build && tsx scripts/bench-report.ts
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtFile } from '../harness/base/package.js';
import { renderReport } from '../harness/report/report.js';
import { readAttempts, readPlan, writePlan, writeTrace } from '../ledger/folder.js';
import { plannedRuns } from '../ledger/plan.js';
import { launchChromium } from './chromium.js';

/** A bundle holds 50 stories. With 50 real seeds none holds a copy, which would flatter the compression. */
const [SEEDS, COPIES] = [50, 40];
const CELLS = 'stub_named,stub_control,partial_clauses,real_full,real_good';

const cwd = mkdtempSync(join(tmpdir(), 'mustfail-bench-'));
const [dir, file] = [join(cwd, 'grid'), join(cwd, 'report.html')];

function grow(): void {
  const flags = ['--cells', CELLS, '--frameworks', 'openai', '--seeds', `${SEEDS}`, '--out', dir];
  execFileSync(process.execPath, [builtFile('harness/cli/main.js'), 'run', ...flags], { cwd });
  const plan = readPlan(dir);
  for (const trace of plannedRuns(plan).flatMap((run) => readAttempts(dir, run))) {
    for (let copy = 1; copy < COPIES; copy++) {
      writeTrace(dir, { ...trace, start: { ...trace.start, seed: trace.start.seed + copy * SEEDS } });
    }
  }
  writePlan(dir, { ...plan, seeds: Array.from({ length: SEEDS * COPIES }, (_, index) => index + 1) });
}

/** On a shared machine the CPU time says more than the clock. */
async function time(what: string, cpuMs: () => Promise<number>, work: () => Promise<unknown>): Promise<void> {
  const [cpuBefore, start] = [await cpuMs(), performance.now()];
  await work();
  const wall = performance.now() - start;
  console.log(`${what}: ${Math.round((await cpuMs()) - cpuBefore)} ms of CPU, ${Math.round(wall)} ms by the clock`);
}

async function ownCpu(): Promise<number> {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const browser = await launchChromium();
try {
  grow();
  await time('write', ownCpu, async () => writeFileSync(file, await renderReport(dir, 'html')));
  console.log(`size: ${(statSync(file).size / 1e6).toFixed(1)} MB`);

  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const session = await browser.newBrowserCDPSession();
  const browserCpu = async (): Promise<number> => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  };
  const shown = (selector: string): Promise<void> => page.locator(selector).waitFor();
  await time('open', browserCpu, () =>
    page.goto(pathToFileURL(file).href).then(() => shown('text=10,000 of 10,000 runs')),
  );
  await time('list a figure', browserCpu, () =>
    page.dispatchEvent('#heat .shade-4', 'click').then(() => shown('text=2,000 of 10,000')),
  );
  await time('open a story', browserCpu, () =>
    page.dispatchEvent('#list tbody a', 'click').then(() => shown('dialog[open]')),
  );
  console.log(`load average: ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
