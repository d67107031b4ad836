import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../base/error.js';
import { auditReporter } from './audit/reporter.js';
import { renderCsv } from './formats/csv.js';
import { renderHtml } from './formats/html.js';
import { renderJunit } from './formats/junit.js';
import { renderSummary } from './formats/markdown.js';
import { gridReporter } from './grid/reporter.js';
import { matrixReporter } from './matrix/reporter.js';
import type { Format, Reporter } from './types.js';

/** By the file that a folder is known by. */
const REPORTERS: Record<string, Reporter> = {
  'plan.json': gridReporter,
  'audit.json': auditReporter,
  'matrix.json': matrixReporter,
};

export const KNOWN_BY = Object.keys(REPORTERS);

export async function renderReport(dir: string, format: Format): Promise<string> {
  const reporter = reporterOf(dir);
  switch (format) {
    case 'html':
      return renderHtml((tell) => reporter.page(dir, tell));
    case 'md':
      return renderSummary(await reporter.summary(dir));
    case 'csv':
      return renderCsv(await reporter.rows(dir));
    case 'junit':
      return renderJunit(await reporter.suite(dir));
  }
}

export function reporterOf(dir: string): Reporter {
  const found = Object.entries(REPORTERS).find(([file]) => existsSync(join(dir, file)));
  if (found) return found[1];
  throw new MustfailError(
    'input',
    `${dir} ${problemOf(dir)}. Give a folder that "mustfail run", "mustfail matrix" or "mustfail audit --out" wrote.`,
  );
}

function problemOf(dir: string): string {
  if (!existsSync(dir)) return 'does not exist';
  return statSync(dir).isDirectory() ? `holds none of ${KNOWN_BY.join(', ')}` : 'is not a folder';
}
