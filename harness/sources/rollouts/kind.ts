import type { SourceKind } from '../../audit/source.js';

export interface RolloutsOptions {
  /** A log of Inspect, verl, TRL, verifiers or NeMo Gym, or any table of completions: a file, a folder or a glob. */
  rollouts?: string;
}

export const rollouts: SourceKind = {
  namedBy: 'rollouts',
  options: {
    rollouts: { argument: 'log', help: 'real completions, as Inspect, verl, TRL or verifiers log them, or in a table' },
  },
  takes: ['dataset', 'gold', 'columns', 'labels', 'answer', 'template', 'bind', 'answers', 'rows'],
  load: async () => (await import('./source.js')).rolloutsSource,
};
