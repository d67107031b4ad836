import { type ClauseData, defineMutant } from 'mustfail';
import { holds, type Misreading, misreading, where } from './parts/misread.js';

const searches = ({ kind }: ClauseData): boolean => kind === 'excludes';
const onItems = ({ at }: ClauseData): boolean => at?.includes('/*') === true;

const ofText: Record<string, (text: string) => string> = {
  head: (text) => text.slice(0, 512),
  tail: (text) => text.slice(-512),
  ends: (text) => (text.length > 512 ? `${text.slice(0, 256)} … ${text.slice(-256)}` : text),
};
const ofList: Record<string, Misreading['looksAt']> = {
  'first-item': (parts) => parts.slice(0, 1),
  'last-item': (parts) => parts.slice(-1),
};

export default defineMutant({
  name: 'partial-scan',
  description: 'Reads only 512 characters of a text, or only some items of a list.',
  variants: (spec) => [...where(spec, searches, Object.keys(ofText)), ...where(spec, onItems, Object.keys(ofList))],
  create({ spec, variant = '' }) {
    const cut = ofText[variant];
    if (!cut) return misreading(spec, { clauses: onItems, looksAt: ofList[variant] });
    return misreading(spec, {
      clauses: searches,
      passes: (part, ...rest) => holds(typeof part === 'string' ? cut(part) : part, ...rest),
    });
  },
});
