// What the HTML report shows, whatever kind of folder it tells of. The browser's code knows these types and no others.

export type Mark = 'good' | 'bad' | 'unsure';

/** The part of an address after `#`: a value for some facets, or under `open` the id of a story. */
export type Query = Record<string, string>;

export interface Figure {
  text: string;
  mark?: Mark;
  /** A small line under the text, such as a cell's description. */
  note?: string;
  /** What is behind it. */
  link?: Query;
  /** From 0 to 1. A figure that has one is shaded by it. */
  share?: number;
  /** A dot and its interval on a line from -1 to 1, over a band that reaches `noise` to each side of 0. */
  plot?: { value: number; low: number; high: number; noise: number };
}

export interface Table {
  title: string;
  header: string[];
  /** The first figure of a row names it. */
  rows: Figure[][];
}

/** The heat map of one figure. */
export interface Layer extends Table {
  /** Whether more of it is worse. */
  harmful: boolean;
  legend: string;
}

export type Block =
  | { type: 'note'; text: string; mark?: Mark }
  /** A `command` or `code` is there to be copied and run. */
  | { type: 'quote'; label: string; text: string; command?: true; code?: true }
  | { type: 'diff'; lines: string[] }
  | { type: 'facts'; facts: [name: string, value: string][] }
  | { type: 'fold'; summary: string; mark?: Mark; blocks: Block[] };

export interface Step {
  title: string;
  aside?: string;
  mark?: Mark;
  link?: Query;
  blocks: Block[];
}

export interface Story {
  sentence: string;
  /** Side by side, above the steps. */
  panels: Step[];
  steps: Step[];
}

/** A line of the list: a run, a call or a mutant. */
export interface Item {
  id: string;
  /** One for each title of the list's header, after the first, which is the id's. */
  figures: Figure[];
  /** Its values of each facet. */
  facets: Record<string, string[]>;
  /** What Find searches besides the id and the figures. By default the texts that its story quotes. */
  text?: string;
}

export interface ListWords {
  title: string;
  noun: string;
  header: string[];
}

/** The facet that holds the name of an item's part. */
export const PART = 'audit';

export interface List extends ListWords {
  items: Item[];
  /** Those that a figure counts, but for which a page has no room. It names them under the same filters. */
  unlisted?: { ids: string[]; facets: Item['facets'] }[];
  /** Of a list that joins several. Choosing one brings its own words, columns and filters. */
  parts?: (ListWords & { name: string })[];
}

export interface Overview {
  findings: Step[];
  /** The first is shown first. */
  layers: Layer[];
  tables: Table[];
  list: List;
}

/** What stands at the top, and can be read with scripts switched off. */
export interface Lead {
  name: string;
  mark: Mark;
  /** The result in a word or two. */
  badge: string;
  finding: string;
  headline: string;
  sentences: string[];
  /** What was broken on purpose, if anything, so that an expected failure is not read as a real one. */
  purpose?: string;
  /** What was scripted, if anything. */
  scripted?: string;
}

/** Stories are compressed in bundles of this many, in the order of the items. */
export const STORIES_A_BUNDLE = 50;

export const SIGNS: Record<Mark, string> = { good: '✓', bad: '✗', unsure: '?' };
