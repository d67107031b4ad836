import type { Result } from '../findings/finding.js';
import type { Mark, Page, Story } from './page.js';

export type CsvRow = (string | number | boolean | null)[];

export interface TestCase {
  name: string;
  result: Result | 'skipped';
  /** Why it did not pass. */
  message: string;
  details: string[];
}

export interface Suite {
  name: string;
  properties: Record<string, string>;
  tests: TestCase[];
}

/** Takes the story of each of a page's items, in their order, so that they need not all be held at once. */
export type Tell = (story: Story) => void;

/** How one kind of folder is told in each format. */
export interface Reporter {
  terminal(dir: string, colour: boolean): Promise<string>;
  page(dir: string, tell: Tell): Promise<Page>;
  /** Blocks of Markdown, the most important first. */
  summary(dir: string): Promise<string[]>;
  /** The first is the header. */
  rows(dir: string): Promise<CsvRow[]>;
  suite(dir: string): Promise<Suite>;
}

export const MARK_OF: Record<Result, Mark> = { pass: 'good', fail: 'bad', inconclusive: 'unsure' };
