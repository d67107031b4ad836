import { supported } from '../evidence/kinds.js';
import { renderCsv } from './formats/csv.js';
import { renderHtml } from './formats/html.js';
import { renderJunit } from './formats/junit.js';
import { renderSummary } from './formats/markdown.js';
import type { Format, Reporter } from './types.js';

export async function renderReport(dir: string, format: Format): Promise<string> {
  const reporter = await reporterOf(dir);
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

export async function reporterOf(dir: string): Promise<Reporter> {
  return supported(dir, 'report')();
}
