import { type ClauseData, defineMutant } from 'mustfail';
import { filled, holds, misreading, where } from './parts/misread.js';

const onText = ({ kind }: ClauseData): boolean => kind === 'equals' || kind === 'contains';
const onNumber = ({ kind }: ClauseData): boolean => kind === 'equals' || kind === 'near';

export default defineMutant({
  name: 'loose-match',
  description: 'Accepts a prefix, a suffix, a substring or a rounded number in place of the value.',
  variants: (spec) => [
    ...where(spec, onText, ['prefix', 'suffix', 'substring']),
    ...where(spec, onNumber, ['rounding']),
  ],
  create: ({ spec, variant = '' }) =>
    misreading(spec, {
      clauses: variant === 'rounding' ? onNumber : onText,
      passes(part, context, clause) {
        const { data } = clause;
        if (holds(part, context, clause)) return true;
        const wanted = filled('text' in data ? data.text : 'value' in data ? data.value : null, context);
        if (variant === 'rounding') return typeof part === 'number' && Math.round(part) === Math.round(Number(wanted));
        if (typeof part !== 'string' || typeof wanted !== 'string') return false;
        if (variant === 'substring') return part.includes(wanted);
        if (data.kind === 'equals') return variant === 'prefix' ? part.startsWith(wanted) : part.endsWith(wanted);
        const most = Math.ceil(wanted.length * 0.75);
        return part.includes(variant === 'prefix' ? wanted.slice(0, most) : wanted.slice(-most));
      },
    }),
});
