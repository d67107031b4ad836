import { MustfailError } from '../base/error.js';
import { isObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { bytesOf } from '../spec/bytes.js';
import type { Example, Spec, SpecData } from '../spec/types.js';
import type { Label } from './labels.js';
import { prove } from './prove.js';
import type { Drawing } from './site.js';
import type { DrawnControl } from './types.js';

interface Variation {
  label: Label;
  of: SpecData['artifact'][];
  apply(bytes: string): string;
}

const reversedKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value;

/** None changes a word or a value. They are listed in an order in which they can be applied one after another. */
const VARIATIONS: Variation[] = [
  { label: 'key-order', of: ['json'], apply: (bytes) => JSON.stringify(JSON.parse(bytes), reversedKeys) },
  { label: 'reformatted', of: ['json'], apply: (bytes) => JSON.stringify(JSON.parse(bytes), null, 2) },
  { label: 'line-break', of: ['text'], apply: (bytes) => bytes.replace(/(?<=\p{L}[.,:!?]) (?=\p{L})/u, '\n') },
  { label: 'trailing-newline', of: ['text', 'json'], apply: (bytes) => (bytes.endsWith('\n') ? bytes : `${bytes}\n`) },
];

function variationsOf({ data }: Spec): Variation[] {
  const names: string[] = VARIATIONS.map(({ label }) => label);
  const unknown = Object.keys(data.variations).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new MustfailError(
      'input',
      `Spec "${data.id}", under "variations": ${unknownName('variation', unknown, names)}`,
    );
  }
  return VARIATIONS.filter(({ label, of }) => of.includes(data.artifact) && data.variations[label] !== false);
}

/** An example and its harmless variations: each alone in an audit, and all in one control at a gate. */
export function knownGood({ spec, depth }: Drawing, example: Example, vary: boolean): DrawnControl[] {
  const base = bytesOf(spec, example.artifact);
  const good = (label: Label, bytes: string): DrawnControl[] => {
    const control = prove(spec, { kind: 'known-good', expect: 'pass', label, bytes, base, context: example.context });
    return control ? [control] : [];
  };
  const plain = good(spec.data.examples.includes(example) ? 'example' : 'fresh-values', base);
  const variations = vary ? variationsOf(spec) : [];
  if (depth === 'audit') return [...plain, ...variations.flatMap(({ label, apply }) => good(label, apply(base)))];
  const combined = variations.reduce((bytes, { apply }) => good('variations', apply(bytes))[0]?.bytes ?? bytes, base);
  return combined === base ? plain : [...plain, ...good('variations', combined)];
}
