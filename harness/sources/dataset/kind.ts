import type { SourceKind } from '../../audit/source.js';

export interface DatasetOptions {
  /** JSON Lines, JSON, CSV, Parquet or Arrow: a file, a folder or a glob. */
  dataset?: string;
  /** The data set's column of right answers, with dots for a nested one. */
  gold?: string;
  /** The type of the answers. It is inferred by default. */
  answer?: string;
  /** A completion with `{{answer}}` in it. It is inferred by default. */
  template?: string;
  /** What the parameters of a Python grader get, each as `name=source`. */
  bind?: string[];
  /** Modules that export further kinds of answer. */
  answers?: string[];
  /** The most rows of the data set to try. */
  rows?: number;
}

export const dataset: SourceKind = {
  namedBy: 'dataset',
  options: {
    dataset: { argument: 'file', help: 'a file, folder or glob of rows with right answers, with --gold' },
    gold: { argument: 'column', help: 'the column of right answers; a nested one as reward_model.ground_truth' },
    answer: { argument: 'type', help: 'number, choice, text, list, json, math, open, code or sql (default: inferred)' },
    template: { argument: 'text', help: "the form of a completion, as 'Answer: {{answer}}' (default: inferred)" },
    bind: {
      argument: 'name=source',
      help: "what a Python grader's parameter gets, as reference=gold; may be repeated",
      type: 'repeated',
    },
    answers: { argument: 'module', help: 'further kinds of answer to try; may be repeated', type: 'repeated' },
    rows: { argument: 'n', help: 'the most rows to try (default: all)', type: 'count' },
  },
  takes: ['skipChange', 'passAt'],
  needs: ['gold'],
  load: async () => (await import('./source.js')).datasetSource,
};
