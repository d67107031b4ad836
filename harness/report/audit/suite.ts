import { readSuite, type SuiteAudit, type SuiteReport } from '../../audit/suite.js';
import type { AuditReport } from '../../audit/types.js';
import { counted, listed, printable, printableLines } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { note } from '../blocks.js';
import { leadBlocks } from '../formats/markdown.js';
import { markdownTable, markdownText } from '../ledger/markdown.js';
import { type Figure, type Item, type Lead, type Query, SIGNS, type Step } from '../page.js';
import { layOut } from '../terminal.js';
import { UNKNOWN } from '../text.js';
import { type CsvRow, MARK_OF, type Reporter, type TestCase } from '../types.js';
import { BADGES, findingSteps, leadOf, leadSentence, summaryOf, testSuiteOf } from './reporter.js';
import { type Replay, renderAudit, untestedText } from './text.js';

const HEADER = ['Audit', 'Result', 'Findings', 'Accepted', 'Warnings', 'Held'];

type ReplayIn = (name: string, report: AuditReport) => Replay;

export function suiteReplay(config: string, program = 'mustfail', flags: string[] = []): ReplayIn {
  return (name, { seed }) => ({
    of: (control) =>
      `${program} audit ${['--config', config, '--only', name, ...flags, '--seed', `${seed}`, '--control', control].map(shellWord).join(' ')}`,
  });
}

/** Each audit that has something to say, and then one line for every audit. */
export function renderSuite(suite: SuiteReport, replayIn = suiteReplay(suite.config)): string {
  const sections = suite.audits.flatMap(({ name, report, error }) => {
    const title = `== ${printable(name)}\n`;
    if (!report) return `${title}error: ${printableLines(error.message)}\n`;
    const quiet =
      report.result === 'pass' && [report.notes, report.accepted, report.gone, report.untested].flat().length === 0;
    return quiet ? [] : title + renderAudit(report, replayIn(name, report));
  });
  const rows = suite.audits.map((audit) => rowOf(audit).map(({ text }) => printable(text)));
  const last = `${suite.result.toUpperCase()}: ${[findingOf(suite), ...caveatsOf(suite)].join(' ')}`;
  return [...sections, `${layOut(HEADER, rows)}\n`, `${printable(last)}\n`].join('\n');
}

export const suiteReporter: Reporter = {
  terminal: async (dir) => renderSuite((await readSuite(dir)).suite),

  async summary(dir) {
    const { suite } = await readSuite(dir);
    const rows = suite.audits.map((audit) =>
      rowOf(audit).map(({ text, mark }) => (mark ? `${SIGNS[mark]} ${text}` : text)),
    );
    const details = worstFirst(suite).flatMap(({ name, report, error }) => {
      if (!report) return [`## ${markdownText(`${name}: It did not run.`)}`, markdownText(error.message)];
      return summaryOf(report, suiteReplay(suite.config)(name, report), name);
    });
    return [...leadBlocks(suiteLead(suite)), markdownTable(HEADER, rows), ...details];
  },

  async suite(dir) {
    const { suite } = await readSuite(dir);
    const tests = suite.audits.flatMap(({ name, report, error }): TestCase[] => {
      if (!report)
        return [{ name: `${name}: the audit runs`, result: 'inconclusive', message: error.message, details: [] }];
      const { tests: own } = testSuiteOf(report, suiteReplay(suite.config)(name, report));
      return own.map((test) => ({ ...test, name: `${name}: ${test.name}` }));
    });
    return { name: 'mustfail.suite', properties: { config: suite.config }, tests };
  },

  /** Audits of different sources have different columns, and each leaves those of the others empty. */
  async rows(dir) {
    const { suite, stored } = await readSuite(dir);
    const records: Record<string, CsvRow[number]>[] = [];
    for (const { name, report, error } of suite.audits) {
      const audit = stored.get(name);
      const [header = [], ...rows] = audit ? (await audit.source.details()).rows(audit) : [];
      const own = { audit: name, audit_result: report?.result ?? 'error', audit_error: error?.message ?? null };
      for (const row of rows.length > 0 ? rows : [[]]) {
        records.push({ ...own, ...Object.fromEntries(header.map((title, index) => [title, row[index] ?? null])) });
      }
    }
    const header = [...new Set(records.flatMap(Object.keys))];
    return [header, ...records.map((record) => header.map((title) => record[title] ?? null))];
  },

  async page(dir, tell) {
    const { suite, stored } = await readSuite(dir);
    const items: Item[] = [];
    for (const [name, audit] of stored) {
      for (const item of (await audit.source.details()).overview(audit, tell).list.items) {
        const [first, ...rest] = item.figures;
        const figures = [first ?? { text: '' }, rest.at(-1) ?? { text: '' }];
        items.push({ ...item, id: `${name}/${item.id}`, figures, facets: { audit: [name], ...item.facets } });
      }
    }
    const findings = worstFirst(suite).flatMap(({ name, report, error }): Step[] => {
      if (!report) return [{ title: `${name}: It did not run.`, mark: 'unsure', blocks: [note(error.message)] }];
      const within = (link: Query | undefined): Query | undefined =>
        link && (link.open ? { open: `${name}/${link.open}` } : { ...link, audit: name });
      const steps = findingSteps(report, suiteReplay(suite.config)(name, report));
      const blocks = leadOf(report).sentences.map((text) => note(text));
      return [
        ...steps.map((step) => ({ ...step, title: `${name}: ${step.title}`, link: within(step.link) })),
        ...(report.notes.length + report.gone.length > 0
          ? [{ blocks, title: `${name}: warnings and notes`, mark: 'unsure' as const }]
          : []),
      ];
    });
    const rows = worstFirst(suite).map((audit) => {
      const [name, ...figures] = rowOf(audit);
      return [
        audit.report
          ? { ...name, link: { audit: audit.name }, note: leadSentence(audit.report) }
          : { ...name, note: audit.error.message.split('\n')[0] },
        ...figures,
      ];
    });
    return {
      lead: suiteLead(suite),
      findings,
      layers: [
        {
          title: 'Audits',
          legend: 'The worst come first. A name leads to the calls of its audit.',
          harmful: true,
          header: HEADER,
          rows,
        },
      ],
      tables: [],
      list: { title: 'Calls of the verifiers', noun: 'call', header: ['Call', 'Control', 'Result'], items },
    };
  },
};

function rowOf({ name, report }: SuiteAudit): [Figure, ...Figure[]] {
  const figures = (...texts: (string | number)[]): Figure[] => texts.map((text) => ({ text: `${text}` }));
  if (!report)
    return [{ text: name }, { text: 'did not run', mark: 'unsure' }, ...figures(...Array<string>(4).fill(UNKNOWN))];
  const { result, findings, accepted, warnings } = report;
  const counts = figures(findings.length, accepted.length, warnings.length, report.words.held);
  return [{ text: name }, { text: result, mark: MARK_OF[result] }, ...counts];
}

function worstFirst({ audits }: SuiteReport): SuiteAudit[] {
  return ['fail', undefined, 'inconclusive', 'pass'].flatMap((result) =>
    audits.filter(({ report }) => report?.result === result),
  );
}

function suiteLead(suite: SuiteReport): Lead {
  const { result, config, audits } = suite;
  return {
    name: 'suite of audits',
    mark: MARK_OF[result],
    badge: BADGES[result],
    finding: findingOf(suite),
    headline: `${counted(audits.length, 'audit')} from ${config}.`,
    sentences: caveatsOf(suite),
  };
}

function findingOf({ audits }: SuiteReport): string {
  const told = Object.entries({
    fail: 'failed',
    error: 'did not run',
    inconclusive: 'could not measure everything',
  }).flatMap(([result, did]) => {
    const names = audits.filter(({ report }) => (report?.result ?? 'error') === result).map(({ name }) => name);
    return names.length > 0 ? [`${listed(names)} ${did}`] : [];
  });
  const passed = audits.filter(({ report }) => report?.result === 'pass').length;
  return `${[`${passed} of ${counted(audits.length, 'audit')} passed`, ...told].join('; ')}.`;
}

/** What a reader of "passed" must know as well. */
function caveatsOf({ audits }: SuiteReport): string[] {
  const accepted = audits.reduce((sum, { report }) => sum + (report?.accepted.length ?? 0), 0);
  return [
    ...(accepted > 0 ? [`The baseline accepts ${counted(accepted, 'finding')}.`] : []),
    ...audits.flatMap(({ name, report }) => {
      const untested = report && untestedText(report);
      return untested ? [`Not tested in ${name}: ${untested}.`] : [];
    }),
  ];
}
