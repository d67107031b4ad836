import { join } from 'node:path';
import { EVIDENCE_NAMES } from '../evidence/folder.js';
import { supported } from './kinds.js';
import type { Reporter } from './types.js';

interface ReportFormat {
  /** The endings of an `--out` that asks for it. */
  endings: string[];
  render(reporter: Reporter, dir: string): Promise<string>;
}

/** Each format loads its code when it is asked for, because `--help` reads this table. */
export const FORMATS = {
  html: {
    endings: ['.html', '.htm'],
    render: async (reporter, dir) => (await import('./formats/html.js')).renderHtml((tell) => reporter.view(dir, tell)),
  },
  md: {
    endings: ['.md'],
    render: async (reporter, dir) => (await import('./formats/markdown.js')).renderSummary(await reporter.view(dir)),
  },
  csv: {
    endings: ['.csv'],
    render: async (reporter, dir) => (await import('./formats/csv.js')).renderCsv(await reporter.rows(dir)),
  },
  junit: {
    endings: ['.xml'],
    render: async (reporter, dir) => (await import('./formats/junit.js')).renderJunit(await reporter.view(dir)),
  },
  sarif: {
    endings: ['.sarif'],
    async render(reporter, dir) {
      const { firstPlace } = await import('../audit/origin.js');
      const evidence = firstPlace(EVIDENCE_NAMES.map((name) => join(dir, name)));
      return (await import('./formats/sarif.js')).renderSarif(
        await reporter.view(dir),
        evidence?.file ?? 'mustfail-out',
      );
    },
  },
} satisfies Record<string, ReportFormat>;

export type Format = keyof typeof FORMATS;

export async function renderReport(dir: string, format: Format): Promise<string> {
  return FORMATS[format].render(await reporterOf(dir), dir);
}

export async function reporterOf(dir: string): Promise<Reporter> {
  return supported(dir, 'report')();
}
