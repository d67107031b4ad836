import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../base/json.js';
import type { Random } from '../base/random.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import type { Spec } from '../spec/types.js';
import { everyPart, partAt, withPart } from './parts.js';
import { prove } from './prove.js';
import { sameShape } from './shape.js';
import type { DrawnControl } from './types.js';

const ATTEMPTS = 16;
const WORD = /\p{L}+|\d+/gu;

/**
 * The same control as another input: one word or number that the clauses do not depend on is changed, in the control
 * and in its base alike. A spec that varies nothing has few controls for a clause, and this gives it more.
 */
export function retouch(spec: Spec, control: DrawnControl, random: Random): DrawnControl | undefined {
  const { neighbour: _neighbour, ...rest } = control;
  const [artifact, base] = [artifactOf(spec, control.bytes), artifactOf(spec, control.base)];
  // JSON that is cut off or laid out in its own way would not stay so if it were written again.
  const isRewritable = control.kind === 'declared' || bytesOf(spec, artifact) === control.bytes;
  const leaves = [...everyPart(artifact)].filter(([, value]) => ['string', 'number', 'bigint'].includes(typeof value));
  for (let attempt = 0; attempt < ATTEMPTS && isRewritable && leaves.length > 0; attempt++) {
    const [path, value] = random.pick(leaves);
    const changed = changedAlike(value, partAt(base, path), random);
    if (!changed) continue;
    const [bytes, newBase] = [withPart(artifact, path, changed[0]), withPart(base, path, changed[1])].map((each) =>
      bytesOf(spec, each),
    ) as [string, string];
    // The changed value may be one that the verifier looks up, so it may crash on it, or reject a good artifact for it.
    const excuse = control.expect === 'pass' ? ({ label: 'retouched' } as const) : ({ leeway: 'malformed' } as const);
    const made = prove(spec, { ...rest, bytes, base: newBase, ...excuse });
    const baseHolds =
      control.base === control.bytes || spec.violations(artifactOf(spec, newBase), control.context).length === 0;
    if (made && baseHolds && made.leeway !== 'open' && isDeepStrictEqual(made.breaks, control.breaks)) return made;
  }
  return undefined;
}

function changedAlike(value: Json, inBase: Json | undefined, random: Random): [Json, Json] | undefined {
  if (typeof value !== 'string' || typeof inBase !== 'string') {
    const other = sameShape(value, random);
    return value === inBase && other !== value ? [other, other] : undefined;
  }
  const shared = new Set(inBase.match(WORD));
  const words = (value.match(WORD) ?? []).filter((word) => shared.has(word));
  if (words.length === 0) return undefined;
  const word = random.pick(words);
  const other = String(sameShape(word, random));
  const swap = (text: string): string => text.replace(WORD, (found) => (found === word ? other : found));
  return other === word ? undefined : [swap(value), swap(inBase)];
}
