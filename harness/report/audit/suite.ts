import { UNKNOWN } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { firstPlace, readOrigin } from '../../audit/origin.js';
import { folderOfAudit, readSuite, type SuiteAudit, type SuiteReport } from '../../audit/suite.js';
import type { AuditReport } from '../../audit/types.js';
import { counted, listed, printable, printableLines } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { fold, note } from '../blocks.js';
import { entryOf } from '../entries.js';
import { recordsToRows } from '../formats/csv.js';
import { type Figure, type Lead, type List, PART, SIGNS, type Table } from '../page.js';
import { layOut } from '../terminal.js';
import { type CsvRow, type Entry, MARK_OF, type Reporter, type Tell, type View } from '../types.js';
import { BADGES, leadSentence, overviewOfAudit, viewOf } from './reporter.js';
import { type Replay, renderAudit, untestedText, warningsShown } from './text.js';

const HEADER = ['Audit', 'Result', 'Findings', 'Accepted', 'Warnings', 'Coverage'];

type ReplayIn = (name: string, report: AuditReport) => Replay;

export function suiteReplay(config: string, program = 'npx mustfail', flags: string[] = []): ReplayIn {
  return (name, { seed }) => ({
    of: (control) =>
      `${program} audit ${['--config', config, '--only', name, ...flags, '--seed', `${seed}`, '--control', control].map(shellWord).join(' ')}`,
  });
}

/** Each audit that has something to say, and then one line for every audit. */
export function renderSuite(suite: SuiteReport, replayIn = suiteReplay(suite.config), allWarnings = false): string {
  const sections = suite.audits.flatMap(({ name, report, error }) => {
    const title = `== ${printable(name)}\n`;
    if (!report) return `${title}error: ${printableLines(error.message)}\n`;
    const quiet =
      report.result === 'pass' && [report.notes, report.accepted, report.gone, report.untested].flat().length === 0;
    return quiet ? [] : title + renderAudit(report, replayIn(name, report), warningsShown(allWarnings));
  });
  const rows = suite.audits.map((audit) => rowOf(audit).map(({ text }) => printable(text)));
  const last = `${suite.result.toUpperCase()}: ${[findingOf(suite), ...caveatsOf(suite)].join(' ')}`;
  return [...sections, `${layOut(HEADER, rows)}\n`, `${printable(last)}\n`].join('\n');
}

export const suiteReporter: Reporter = {
  terminal: async (dir, _colour, allWarnings) => renderSuite((await readSuite(dir)).suite, undefined, allWarnings),

  async view(dir, tell) {
    const { suite, stored } = await readSuite(dir);
    const parts = worstFirst(suite).map((audit) => partOf(audit, suite.config, dir));
    const rows = suite.audits.map((audit) =>
      rowOf(audit).map(({ text, mark }) => (mark ? `${SIGNS[mark]} ${text}` : text)),
    );
    return {
      id: 'suite',
      properties: { config: suite.config },
      lead: suiteLead(suite),
      entries: parts
        .flatMap(entriesIn)
        .map((entry) => ({ ...entry, place: entry.place ?? firstPlace([suite.config]) })),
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
function partOf({ name, report, error }: SuiteAudit, config: string, dir: string): View {
  if (report) {
    const view = viewOf(report, suiteReplay(config)(name, report), readOrigin(folderOfAudit(dir, name), report));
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
  const warnings = entries.filter(({ finding }) => finding.severity === 'warning');
  const each = warnings.map(({ title }) => note(title));
  const card = [
    ...lead.sentences.filter((text) => !text.startsWith('Warning: ')).map((text) => note(text)),
    ...(each.length > 0 ? [fold(counted(each.length, 'warning'), each)] : []),
  ];
  return entries.map((entry) => {
    const { finding, title, link, subjects } = entry;
    return {
      ...entry,
      finding: { ...finding, id: `${name}/${finding.id}`, cause: finding.cause && `${name}/${finding.cause}` },
      title: `${name}: ${title}`,
      link: link && { open: `${name}/${link.open}` },
      subjects: subjects.map((subject) => `${name}: ${subject}`),
      ...(entry === firstNote && { blocks: card }),
    };
  });
}

async function overviewOf(suite: SuiteReport, stored: Map<string, StoredAudit>, tell: Tell): Promise<View['overview']> {
  const own: (NonNullable<View['overview']> & { name: string })[] = [];
  for (const [name, audit] of stored) own.push({ name, ...(await overviewOfAudit(audit, tell)) });
  const rows = worstFirst(suite).map((audit) => {
    const [name, ...figures] = rowOf(audit);
    return [
      audit.report
        ? { ...name, link: { [PART]: audit.name }, note: leadSentence(audit.report) }
        : { ...name, note: audit.error.message.split('\n')[0] },
      ...figures,
    ];
  });
  const legend = 'The worst come first. A name leads to the list of its audit.';
  return {
    layers: [{ title: 'Audits', legend, harmful: true, header: HEADER, rows }],
    tables: own.flatMap(({ name, layers, tables }) =>
      [...layers.filter(showsAny), ...tables].map((table) => tableIn(name, table)),
    ),
    list: joined(own),
  };
}

function showsAny({ rows }: Table): boolean {
  return rows.flat().some(({ share }) => share);
}

/** An audit's table, with links that stay within that audit. */
function tableIn(name: string, { title, header, rows }: Table): Table {
  const within = ({ link, ...figure }: Figure): Figure => ({
    ...figure,
    link: link && (link.open ? { open: `${name}/${link.open}` } : { [PART]: name, ...link }),
  });
  return { title: `${name}: ${title}`, header, rows: rows.map((row) => row.map(within)) };
}

function joined(audits: { name: string; list: List }[]): List {
  const nouns = new Set(audits.map(({ list }) => list.noun));
  const [noun = 'result'] = nouns.size === 1 ? nouns : [];
  return {
    title: 'All audits',
    noun,
    header: ['Name', 'Result'],
    parts: audits.map(({ name, list }) => ({ name, title: list.title, noun: list.noun, header: list.header })),
    items: audits.flatMap(({ name, list }) =>
      list.items.map((item) => ({ ...item, id: `${name}/${item.id}`, facets: { [PART]: [name], ...item.facets } })),
    ),
    unlisted: audits.flatMap(({ name, list: { unlisted = [] } }) =>
      unlisted.map(({ ids, facets }) => ({
        ids: ids.map((id) => `${name}/${id}`),
        facets: { [PART]: [name], ...facets },
      })),
    ),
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
