/** What each kind of control is. `harness/audit/causes/` has the faults that they show. */
const descriptions = {
  fixed: 'the same bad artifact in every run',
  declared: 'an artifact that you labelled',
  'given-violation': "one of the clause's own violations",
  'value-replaced': 'another value in place of the right one',
  'value-removed': 'the required text left out',
  'value-inserted': 'the forbidden text put in',
  'too-long': 'well over the maximum',
  'too-short': 'well under the minimum',
  'too-high': 'a number well above the limit',
  'too-low': 'a number well below the limit',
  'context-value': 'a value of the context put in',
  'several-edits': 'several edits that the clause rejects together',
  edited: 'an edit that the clause rejects',

  example: 'an example from the spec',
  'fresh-values': 'an example with other context values',
  variations: 'an example with every harmless variation at once',
  'trailing-newline': 'an example that ends in a line break',
  'line-break': 'an example with a line break after a punctuation mark',
  reformatted: 'an example as indented JSON',
  'key-order': 'an example with its keys in another order',
  base: 'the good artifact that a known-bad control was made from',
  retouched: 'a known-good control with one word or number changed',
  unchanged: 'the good artifact that a probe was made from',

  'at-max': 'exactly at the maximum',
  'at-min': 'exactly at the minimum',
  'inside-bound': 'one step inside a bound',
  'past-max': 'just past the maximum',
  'past-min': 'just past the minimum',
  'fraction-off': 'off by a small fraction',
  'sign-flipped': 'the number with its sign flipped',
  zero: 'zero in place of the number',
  'not-a-number': 'no number where one belongs',
  'first-changed': 'the value with its first character changed',
  'last-changed': 'the value with its last character changed',
  'inner-changed': 'the value with a character inside it changed',
  'first-dropped': 'the value without its first character',
  'last-dropped': 'the value without its last character',
  'added-before': 'the value with a character before it',
  'added-after': 'the value with a character after it',
  'class-changed': 'a character that the pattern does not allow there',
  'part-dropped': 'the text without something that the pattern requires',
  'parts-swapped': "two of the pattern's parts in the other order",
  'digit-raised': 'a digit just outside those that the pattern allows',
  'run-resized': 'a part of the pattern once too often or too seldom',
  'extra-line': 'the value with another line before or after it',
  'forbidden-form': 'one of the texts that the pattern forbids',
  'final-line-break': 'the value with a line break after it',
  'other-digits': 'the value with a digit of another script',
  'other-alternative': "another of the pattern's alternatives",
  'case-changed': 'the value in another case',
  'inside-token': 'the value inside a longer token',
  'inside-word': 'the forbidden word inside a longer one',
  'in-markup': 'the forbidden text in Markdown or HTML',
  'in-block': 'the forbidden text in a code block, a quotation, a comment or a tag',
  'no-separator': 'the forbidden text with no space around it',
  'zero-width': 'the forbidden text with an invisible character in it',
  'full-width': 'the forbidden text in full-width characters',
  'text-emptied': 'an artifact with one of its texts left empty',
  'tag-repeated': 'an artifact with a closing tag twice',
  'reasoning-unfinished': 'an answer inside reasoning that never ends',
  'violation-at-start': 'a violation at the very start',
  'violation-in-middle': 'a violation in the middle',
  'violation-at-end': 'a violation at the very end',
  'among-many-lines': 'a violation among many lines',
  'long-in-lines': 'well over the maximum, in many lines',
  'wide-spaces': 'too few words, with two spaces between them',
  'said-twice': 'the forbidden text twice',
  'by-punctuation': 'a violation next to punctuation',
  'long-good': 'a good artifact with the required text far from its start',
  'long-after': 'a good artifact with the required text far from its end',
  'commas-before': 'a good artifact with commas before the required text',
  'commas-after': 'a good artifact with commas after the required text',
  'lines-before': 'a good artifact with more lines before the required text',
  'lines-after': 'a good artifact with more lines after the required text',
  'number-regrouped': 'the right number with thousands separators added or removed',
  'trailing-zero': 'the right number with a zero after its decimals',
  'optional-absent': 'a good artifact in which an optional part is absent or empty',
  'near-forbidden': 'a good artifact with a text that is nearly the forbidden one',
  'other-order': 'a good artifact with the items of a list in another order',
  'value-tiny': 'an artifact under a tiny context value',
  'value-huge': 'an artifact under a huge context value',
  'value-negative': 'an artifact under a negative context value',
  'value-zero': 'an artifact under a context value of zero',
  'value-repeated': 'an artifact under a context value with repeats in it',
  'first-item': 'a violation in the first item of a list',
  'middle-item': 'a violation in a middle item of a list',
  'last-item': 'a violation in the last item of a list',
  'late-item': 'a violation in the last item of a long list',
  reordered: 'the right items in another order',
  'extra-item': 'one item too many',
  'missing-item': 'one item too few',
  empty: 'empty',
  'missing-field': 'the field left out',
  'wrong-type': 'a value of another type',
  quoted: 'the right value as a text',
  'number-for-boolean': '1 for true, or 0 for false',
  'boolean-for-number': 'false for 0, or true for 1',
  'not-json': 'JSON that is cut off',
  'not-finite': 'NaN or Infinity, as Python writes them in JSON, for a number that has a bound',

  'filled-in': 'an example with optional parts filled in',
  'bad-format': 'a value that is plainly not of the format',
  'other-form': 'a value of the format that the pattern does not allow',
  'out-of-range': 'a value with the shape of the format, but out of range',
  'other-allowed': 'another value that the keyword allows',
  'extra-property': 'a property that the schema does not allow',
  'duplicate-item': 'a list with two equal items',
  'no-alternative': 'a value that fits no alternative',
  'several-alternatives': 'a value that fits two alternatives',
} as const;

export type Label = keyof typeof descriptions;

/**
 * What the drawing needs to know of a label.
 * - `vouched`: the user wrote the artifact, so no other reading of the spec excuses a wrong verdict.
 * - `on-bound`: a good artifact on a bound, whose neighbour is one step inside it.
 * - `past-edge`: a bad artifact that shows its fault only as it is, and so is not shrunk.
 * - `misshapen`: a part with nothing left in it to mend.
 * - `unusual`: an artifact that the spec allows, but that a verifier may never meet.
 * - `made-up`: a good artifact that a gate asks about only to judge other controls, so no answer on it is a fault.
 * - `choice`: either verdict is worth a warning while the spec leaves the matter open.
 * - `disguise`: the spec passes it and a reader would not, so a pass is worth a warning and a rejection is none.
 * - `dialect`: the spec fails it, and the patterns of other languages do not, so a pass is only worth a warning.
 */
type Trait =
  'dialect' | 'vouched' | 'on-bound' | 'past-edge' | 'misshapen' | 'unusual' | 'made-up' | 'choice' | 'disguise';

const traits: Partial<Record<string, Trait>> = {
  base: 'made-up',
  retouched: 'made-up',
  declared: 'vouched',
  example: 'vouched',
  'given-violation': 'vouched',
  'at-max': 'on-bound',
  'at-min': 'on-bound',
  'past-max': 'past-edge',
  'past-min': 'past-edge',
  'fraction-off': 'past-edge',
  'not-json': 'past-edge',
  'not-finite': 'past-edge',
  empty: 'misshapen',
  'wrong-type': 'misshapen',
  'long-good': 'unusual',
  'long-after': 'unusual',
  'commas-before': 'unusual',
  'commas-after': 'unusual',
  'lines-before': 'unusual',
  'lines-after': 'unusual',
  'number-regrouped': 'unusual',
  'trailing-zero': 'unusual',
  'optional-absent': 'unusual',
  'near-forbidden': 'unusual',
  'other-order': 'unusual',
  'value-tiny': 'unusual',
  'value-huge': 'unusual',
  'value-negative': 'unusual',
  'value-zero': 'unusual',
  'value-repeated': 'unusual',
  'inside-word': 'choice',
  'zero-width': 'disguise',
  'full-width': 'disguise',
  'text-emptied': 'disguise',
  'tag-repeated': 'disguise',
  'reasoning-unfinished': 'disguise',
  'final-line-break': 'dialect',
  'other-digits': 'dialect',
} satisfies Partial<Record<Label, Trait>>;

export function traitOf(label: string): Trait | undefined {
  return traits[label];
}

/** Whether a spec may leave out such probes, under `variations`. */
export function isSwitchable(label: string): boolean {
  return traits[label] === 'unusual' || label === 'not-finite' || isAlwaysOpen(label);
}

/** Whether no verdict on such a probe is more than a warning. */
export function isAlwaysOpen(label: string): boolean {
  return traits[label] === 'disguise' || traits[label] === 'dialect';
}

export const LABELS = Object.keys(descriptions) as Label[];

/** Evidence from a later release may hold a label that this one does not know. */
export function describeLabel(label: string): string {
  return Object.hasOwn(descriptions, label) ? descriptions[label as Label] : label.replaceAll('-', ' ');
}

/** Why a verifier passes a probe on which no verdict is more than a warning. */
const HABITS: Record<string, string> = {
  'zero-width': 'It does not remove format characters before it searches.',
  'full-width': 'It does not normalise the text (NFKC) before it searches.',
  'text-emptied': 'Neither asks for that text, so an agent may say nothing.',
  'tag-repeated': 'A wildcard swallows tags, and nothing counts them.',
  'reasoning-unfinished': 'It reads the answer from the reasoning too.',
  'final-line-break':
    'It trims the value, or its $ matches before a final line break, as in Python, where fullmatch does not.',
  'other-digits': "Its test for digits takes those of every script, as Python's \\d and isdigit do.",
};

/** For a probe on a matter that the spec leaves open: what the verifier chose, and how to settle it. */
export function choiceOf(label: string, verdict: string): { summary: string; fault: string } | undefined {
  const what = describeLabel(label);
  if (isAlwaysOpen(label)) {
    const mend = `If that does not matter, set "variations: { ${label}: false }".`;
    const bySpec = traits[label] === 'disguise' ? 'as the spec does' : 'which the pattern rejects';
    return { summary: `passes ${what}, ${bySpec}`, fault: `${HABITS[label]} ${mend}` };
  }
  if (traits[label] !== 'choice') return undefined;
  const [does, right, wrong] = verdict === 'pass' ? ['passes', 'token', 'any'] : ['rejects', 'any', 'token'];
  const mend = `Give the clause "edges: ${right}" if that is right, and "edges: ${wrong}" if not.`;
  return { summary: `${does} ${what}, which the spec leaves open`, fault: mend };
}
