import type { SourceKind } from '../../audit/source.js';

export interface CasesOptions {
  cases?: string;
  /** As `artifact=reply,expect=label`. */
  columns?: string;
  /** As `pass=accepted,fail=rejected`. */
  labels?: string;
  /** The changes that a judge may fairly care about, such as `format`, or `all`. */
  skipChange?: string[];
}

export const cases: SourceKind = {
  namedBy: 'cases',
  options: {
    cases: { argument: 'file', help: 'artifacts with a label or a score, in CSV or JSON Lines' },
    columns: {
      argument: 'names',
      help: 'your columns in --cases, --pairs or --rollouts, as artifact=reply,expect=label',
    },
    labels: { argument: 'words', help: "your labels, and the judge's words, as pass=accepted,fail=rejected" },
    skipChange: {
      argument: 'name',
      help: 'a change not to try on a judge, such as format, or all; may be repeated',
      type: 'repeated',
    },
  },
  takes: ['passAt', 'repeats'],
  load: async () => (await import('./source.js')).casesSource,
};
