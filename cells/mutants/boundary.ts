import { type ClauseData, defineMutant } from 'mustfail';
import { filled, holds, misreading } from './parts/misread.js';

const boundsOf = (data: ClauseData): string[] => ['min', 'max', 'within'].filter((bound) => Reflect.get(data, bound));

export default defineMutant({
  name: 'boundary',
  description: 'Has < for <=, and so fails a value that is exactly at a bound.',
  variants: (spec) => spec.data.clauses.flatMap((data) => boundsOf(data).map((bound) => `${data.id}/${bound}`)),
  create: ({ spec, variant = '' }) =>
    misreading(spec, {
      clauses: ({ id }) => id === variant.slice(0, variant.lastIndexOf('/')),
      passes(part, context, clause) {
        const { data } = clause;
        if (data.kind === 'near') {
          const within = String(filled(data.within, context));
          const less = `${Number.parseFloat(within) * 0.999999}${within.endsWith('%') ? '%' : ''}`;
          return holds(part, context, clause.with({ within: less }));
        }
        const { min = 0, max = 0 } = data as { min?: number; max?: number };
        return holds(part, context, clause.with(variant.endsWith('min') ? { min: min + 1 } : { max: max - 1 }));
      },
    }),
});
