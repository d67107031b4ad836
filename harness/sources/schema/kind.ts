import type { SourceKind } from '../../audit/source.js';

export interface SchemaOptions {
  schema?: string;
  good?: string[];
}

export const schema: SourceKind = {
  namedBy: 'schema',
  options: {
    schema: { argument: 'file', help: 'a JSON Schema, with --good' },
    good: { argument: 'file...', help: 'documents that the schema accepts' },
  },
  takes: ['skipChange', 'passAt', 'repeats'],
  needs: ['good'],
  load: async () => (await import('./source.js')).schemaSource,
};
