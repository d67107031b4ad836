import { MustfailError } from '../base/error.js';
import { jsonText, parseExact } from '../base/exact-json.js';
import { isObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { bytesOf } from '../spec/bytes.js';
import type { Example, Spec, SpecData } from '../spec/types.js';
import { isSwitchable, LABELS, type Label } from './labels.js';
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
  { label: 'key-order', of: ['json'], apply: (bytes) => jsonText(parseExact(bytes), 0, reversedKeys) },
  { label: 'reformatted', of: ['json'], apply: (bytes) => jsonText(parseExact(bytes), 2) },
  { label: 'line-break', of: ['text'], apply: withLineBreak },
  { label: 'trailing-newline', of: ['text', 'json'], apply: (bytes) => (bytes.endsWith('\n') ? bytes : `${bytes}\n`) },
];

/** Lines that mark a text as source code or settings, in which a line break has a meaning. */
const CODE = [
  /^#!|^```|[{}]\s*$|[)\]'"];\s*$/m,
  /^[ \t]*(?:(?:async )?def|class|import|from|function|const|let|var|export|package|func|fn|assert|return|echo) [^\n]*[^.!?\n]$/m,
  /^[ \t]*[\w.[\]]+ ?[-+:]?= ?\S/m,
  /^[ \t]*[\w.]+\(.*\)[;:]?$/m,
  /^[ \t]*(?:- )?[a-z][\w-]*:(?: |$)/m,
  /^[ \t]*(?:SELECT|INSERT|UPDATE|DELETE|CREATE|FROM|RUN) /m,
];

/** A bare tag such as `<think>` holds prose. One with attributes, or one for code, may not. */
const PROSE_TAG = '</?(?!code|pre|script|style)[a-z_]+>';
const BEFORE_A_BREAK = new RegExp(
  String.raw`^((?:${PROSE_TAG}|(?!//|--|/\*)[^\n#"\x60|<\t]){0,2000}?\p{L}[.,:!?]) (?=\p{L})`,
  'mu',
);

/** Only in prose, and not after what may open a comment, a heading, a string or a cell, which the break would cut off. */
function withLineBreak(text: string): string {
  if (CODE.some((sign) => sign.test(text))) return text;
  return text.replace(BEFORE_A_BREAK, '$1\n');
}

function variationsOf({ data }: Spec): Variation[] {
  const names: string[] = LABELS.filter(hasSwitch);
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

/** Whether `variations: { LABEL: false }` in a spec leaves such controls out. */
export function hasSwitch(label: string): boolean {
  return isSwitchable(label) || VARIATIONS.some((variation) => variation.label === label);
}
