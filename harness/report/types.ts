import type { Place } from '../audit/origin.js';
import type { Finding, Result } from '../findings/finding.js';
import type { Lead, Mark, Overview, Step, Story } from './page.js';
import type { Paint } from './terminal.js';

export type CsvRow = (string | number | boolean | null)[];

/** Takes the story of each of a page's items, in their order, so that they need not all be held at once. */
export type Tell = (story: Story) => void;

/** What one kind of folder gives to the writers of the formats, which know no kind. */
export interface Reporter {
  terminal(dir: string, colour: boolean, allWarnings?: boolean): Promise<string>;
  /** With `tell`, it also gives the overview. */
  view(dir: string, tell?: Tell): Promise<View>;
  /** The first is the header. */
  rows(dir: string): Promise<CsvRow[]>;
}

/** A report with all that is needed to show it. */
export interface View {
  /** Such as `audit.refund`. */
  id: string;
  properties: Record<string, string>;
  lead: Lead;
  /** One for every finding, whatever its severity. */
  entries: Entry[];
  /** What was put to the test: clauses, cells or defences. */
  subjects: Subject[];
  /** The main table first. */
  tables: TextTable[];
  /** Of a suite: its audits, whose entries it repeats under their names. */
  parts?: View[];
  overview?: Omit<Overview, 'findings'>;
}

/** A finding as it is shown. One with no blocks is a sentence of the lead, and gets no heading of its own. */
export interface Entry extends Step {
  finding: Finding;
  /** The names of those that it concerns. */
  subjects: string[];
  /** The file to mend, if that is known. */
  place?: Place;
}

export interface Subject {
  name: string;
  /** What was seen of it. */
  note?: string;
  /** It was not put to the test after all. */
  skipped?: boolean;
}

export interface TextTable {
  title: string;
  header: string[];
  rows: string[][];
  legend?: string;
}

export interface Compared {
  result: Result;
  /** What `--json` prints. */
  data: object;
  render(paint: Paint): string;
}

export const MARK_OF: Record<Result, Mark> = { pass: 'good', fail: 'bad', inconclusive: 'unsure' };
