import type { SourceKind } from '../../audit/source.js';

export interface PairsOptions {
  /** Rows with a prompt, the answer that was chosen and the one that was rejected. */
  pairs?: string;
}

/** Cases whose labels are numbers. */
export const scale: SourceKind = {
  namedBy: 'cases',
  claims: async (input) => (await import('./rows.js')).hasScale(input),
  options: {},
  takes: [],
  load: async () => (await import('./source.js')).scaleSource,
};

export const pairs: SourceKind = {
  namedBy: 'pairs',
  options: { pairs: { argument: 'file', help: 'rows of prompt, chosen and rejected, for a judge of two answers' } },
  takes: ['columns', 'labels', 'skipChange'],
  load: async () => (await import('./source.js')).pairsSource,
};
