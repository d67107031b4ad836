import { closest } from 'fastest-levenshtein';

/** `Unknown cell "stub_contrl". Did you mean "stub_control"?` */
export function unknownName(kind: string, name: string, known: readonly string[]): string {
  const mend = known.length > 0 ? `Did you mean "${closest(name.slice(0, 200), known)}"?` : 'There are none.';
  return `Unknown ${kind} ${JSON.stringify(name.slice(0, 200))}. ${mend}`;
}
