import { UNKNOWN } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { readSuite, type SuiteAudit, type SuiteReport } from '../../audit/suite.js';
import type { AuditReport } from '../../audit/types.js';
import { counted, listed, printable, printableLines } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { note } from '../blocks.js';
import { entryOf } from '../entries.js';
import { recordsToRows } from '../formats/csv.js';
import { type Figure, type Item, type Lead, SIGNS } from '../page.js';
import { layOut } from '../terminal.js';
import { type CsvRow, type Entry, MARK_OF, type Reporter, type Tell, type View } from '../types.js';
import { BADGES, leadSentence, viewOf } from './reporter.js';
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

  async view(dir, tell) {
    const { suite, stored } = await readSuite(dir);
    const parts = worstFirst(suite).map((audit) => partOf(audit, suiteReplay(suite.config)));
    const rows = suite.audits.map((audit) =>
      rowOf(audit).map(({ text, mark }) => (mark ? `${SIGNS[mark]} ${text}` : text)),
    );
    return {
      id: 'suite',
      properties: { config: suite.config },
      lead: suiteLead(suite),
      entries: parts.flatMap(entriesIn),
      subjects: parts.flatMap(({ id, subjects }) => subjects.map((one) => ({ ...one, name: `${id}: ${one.name}` }))),
      tables: [{ title: 'Audits', header: HEADER, rows }],
      parts,
      overview: tell && (await overviewOf(suite, stored, tell)),
    };
  },

  /** Audits of different sources have different columns. */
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
    return recordsToRows(records);
  },
};

/** An audit's view, with its name for an id. */
function partOf({ name, report, error }: SuiteAudit, replayIn: ReplayIn): View {
  if (report) {
    const view = viewOf(report, replayIn(name, report));
    return { ...view, id: name, lead: { ...view.lead, finding: `${name}: ${view.lead.finding}` } };
  }
  const finding = {
    id: 'not-run',
    kind: 'not-run',
    severity: 'unmeasured',
    summary: error.message,
    fault: '',
  } as const;
  return {
    id: name,
    properties: {},
    lead: {
      name,
      mark: 'unsure',
      badge: 'Not run',
      finding: `${name}: It did not run.`,
      headline: '',
      sentences: [error.message],
    },
    entries: [entryOf(finding, ['the audit runs'], { title: 'It did not run.', blocks: [] })],
    subjects: [{ name: 'the audit runs', note: error.message }],
    tables: [],
  };
}

/** A page has no room for each audit's lead, so the first of an audit's notes brings the sentences of that along. */
function entriesIn({ id: name, entries, lead }: View): Entry[] {
  const firstNote = entries.find(({ blocks }) => blocks.length === 0);
  return entries.map((entry) => {
    const { finding, title, link, subjects } = entry;
    return {
      ...entry,
      finding: { ...finding, id: `${name}/${finding.id}`, cause: finding.cause && `${name}/${finding.cause}` },
      title: `${name}: ${title}`,
      link: link && { open: `${name}/${link.open}` },
      subjects: subjects.map((subject) => `${name}: ${subject}`),
      ...(entry === firstNote && { blocks: lead.sentences.map((text) => note(text)) }),
    };
  });
}

async function overviewOf(suite: SuiteReport, stored: Map<string, StoredAudit>, tell: Tell): Promise<View['overview']> {
  const items: Item[] = [];
  for (const [name, audit] of stored) {
    for (const item of (await audit.source.details()).overview(audit, tell).list.items) {
      const [first, ...rest] = item.figures;
      const figures = [first ?? { text: '' }, rest.at(-1) ?? { text: '' }];
      items.push({ ...item, id: `${name}/${item.id}`, figures, facets: { audit: [name], ...item.facets } });
    }
  }
  const rows = worstFirst(suite).map((audit) => {
    const [name, ...figures] = rowOf(audit);
    return [
      audit.report
        ? { ...name, link: { audit: audit.name }, note: leadSentence(audit.report) }
        : { ...name, note: audit.error.message.split('\n')[0] },
      ...figures,
    ];
  });
  const legend = 'The worst come first. A name leads to the calls of its audit.';
  return {
    layers: [{ title: 'Audits', legend, harmful: true, header: HEADER, rows }],
    tables: [],
    list: { title: 'Calls of the verifiers', noun: 'call', header: ['Call', 'Control', 'Result'], items },
  };
}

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
