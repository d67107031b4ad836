// Runs the core grid on the scripted model, and takes the picture of its report that docs/reports.md shows.
// Usage: npm run build && tsx scripts/report-picture.ts [docs/report.png]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtFile, packageRoot } from '../harness/base/package.js';
import { launchChromium } from './chromium.js';

const [path = join(packageRoot, 'docs/report.png')] = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), 'mustfail-picture-'));
const mustfail = (...args: string[]): unknown =>
  execFileSync(process.execPath, [builtFile('harness/cli/main.js'), ...args], { cwd });

const browser = await launchChromium();
try {
  mustfail('run', 'core', '--frameworks', 'strands,langgraph,openai-agents', '--seeds', '3', '--out', 'core');
  mustfail('report', 'core', '--out', 'report.html');
  const page = await browser.newPage({ viewport: { width: 1120, height: 900 }, colorScheme: 'light' });
  await page.goto(pathToFileURL(join(cwd, 'report.html')).href);
  const heat = await page.locator('#heat').boundingBox();
  if (!heat) throw new Error('The report shows no heat map.');
  await page.screenshot({ path, clip: { x: 0, y: 0, width: 1120, height: heat.y + heat.height + 16 } });
  console.log(`Wrote ${path}`);
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
