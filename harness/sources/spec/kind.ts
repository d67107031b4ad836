import type { SourceKind } from '../../audit/source.js';

export interface SpecOptions {
  spec?: string;
}

export const spec: SourceKind = {
  namedBy: 'spec',
  options: { spec: { argument: 'file', help: 'a spec in YAML, JSON or TypeScript' } },
  takes: ['skipChange', 'passAt', 'repeats'],
  load: async () => (await import('./source.js')).specSource,
};
