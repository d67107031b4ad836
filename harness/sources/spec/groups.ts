import type { Trait } from '../../audit/types.js';
import { groupBy, groupsOf } from '../../base/maps.js';
import { countCharacters } from '../../spec/text/length.js';
import type { AuditControl } from './controls.js';
import type { AssessedCall, Calls } from './verdicts.js';

const MAX_KINDS = 8;
const MAX_CHARACTERS_READ = 2000;

/** The user's own artifacts, which are the same on every seed. */
export function isGiven({ label }: AuditControl): boolean {
  return label === 'declared' || label === 'example';
}

/**
 * Sorts the user's own rows that a verifier got wrong, which all have one label. They are told apart by the clause that
 * the rows name, else by what the verifier said, else by what they share that no row it got right has.
 */
export function kindsOfRows(wrong: Calls, assessed: AssessedCall[]): { trait?: Trait; calls: Calls }[] {
  if (wrong.length === 1) return [{ calls: wrong }];
  const named = kindsBy(wrong, ({ control }) => control.named, 'named');
  const said = kindsBy(wrong, saidOf, 'said');
  const told = [named, said].find(
    ({ length }) => length > 1 && length <= Math.max(2, Math.min(MAX_KINDS, wrong.length / 2)),
  );
  if (told) return told;
  const { expect } = wrong[0].control;
  const right = assessed.filter(
    ({ control, assessment }) => isGiven(control) && control.expect === expect && assessment === 'held',
  );
  return right.length > 0 ? kindsByTrait(wrong, right) : [{ calls: wrong }];
}

function kindsBy(wrong: Calls, textOf: (call: AssessedCall) => string | undefined, by: 'named' | 'said') {
  return [...groupBy(wrong, textOf)].map(([text, calls]) => ({ ...(text && { trait: { by, text } }), calls }));
}

/** Its words, without the numbers and quotations that differ from row to row. */
function saidOf({ call: { result } }: AssessedCall): string | undefined {
  const cited = [...new Set(result.violations?.map(({ clause }) => clause))].join(', ');
  return cited || result.reason?.replace(/"[^"]*"|(?<!\w)'[^']*'|\d+(?:[.,]\d+)*/g, '…');
}

function kindsByTrait(wrong: Calls, right: AssessedCall[]): { trait?: Trait; calls: Calls }[] {
  const lengths = right.map(({ control }) => countCharacters(control.bytes));
  const [shortest, longest] = [lengths.reduce((a, b) => Math.min(a, b)), lengths.reduce((a, b) => Math.max(a, b))];
  const keysOf = ({ control }: AssessedCall): string[] =>
    traitsOf(control, shortest, longest).map((trait) => JSON.stringify(trait));
  let rest = wrong.map((call) => ({ call, keys: new Set(keysOf(call)) }));
  const telling = new Set(rest.flatMap(({ keys }) => [...keys]));
  for (const call of right) for (const key of keysOf(call)) telling.delete(key);

  const kinds: { trait?: Trait; calls: Calls }[] = [];
  while (kinds.length < MAX_KINDS) {
    const shared = groupsOf(
      rest.flatMap(({ keys }) => [...keys].filter((key) => telling.has(key))),
      (key) => key,
    );
    const [[key, ...others] = []] = shared.sort((a, b) => b.length - a.length);
    if (key === undefined || others.length === 0) break;
    kinds.push({
      trait: JSON.parse(key),
      calls: rest.filter(({ keys }) => keys.has(key)).map(({ call }) => call) as Calls,
    });
    rest = rest.filter(({ keys }) => !keys.has(key));
  }
  return rest.length > 0 ? [...kinds, { calls: rest.map(({ call }) => call) as Calls }] : kinds;
}

/** The likelier causes come first, and win a tie. */
function traitsOf({ bytes, context }: AuditControl, shortest: number, longest: number): Trait[] {
  const text = bytes.slice(0, MAX_CHARACTERS_READ);
  const length = countCharacters(bytes);
  const holds = (pattern: RegExp): Trait[] =>
    (text.match(pattern) ?? []).map((found) => ({ by: 'holds', text: found }));
  const short = Object.entries(context).filter(([, value]) => String(value).length <= 40 && typeof value !== 'object');
  return [
    ...holds(/[^\p{L}\p{N} ]/gu),
    ...(/[^\0-\x7f]/.test(bytes) ? [{ by: 'class', text: 'a character outside ASCII' } as const] : []),
    ...(/\d/.test(bytes) ? [{ by: 'class', text: 'a digit' } as const] : []),
    ...short.map(([name, value]) => ({ by: 'context', text: `${name}=${value}` }) as const),
    // A row that is only a little longer than the others is so by chance, or through what else it holds.
    ...(length > longest * 1.5 ? [{ by: 'longer', text: `${longest}` } as const] : []),
    ...(length < shortest / 1.5 ? [{ by: 'shorter', text: `${shortest}` } as const] : []),
    ...holds(/[\p{L}\p{N}]+/gu),
  ];
}
