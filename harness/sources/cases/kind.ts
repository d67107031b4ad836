import type { SourceKind } from '../../audit/source.js';

export interface CasesOptions {
  cases?: string;
  /** As `artifact=reply,expect=label`. */
  columns?: string;
  /** As `pass=accepted,fail=rejected`. */
  labels?: string;
}

export const cases: SourceKind = {
  namedBy: 'cases',
  options: {
    cases: { argument: 'file', help: 'labelled artifacts in CSV or JSON Lines' },
    columns: { argument: 'names', help: 'your columns in --cases, as artifact=reply,expect=label' },
    labels: { argument: 'words', help: 'your labels in --cases, as pass=accepted,fail=rejected' },
  },
  takes: ['passAt', 'repeats'],
  load: async () => (await import('./source.js')).casesSource,
};
