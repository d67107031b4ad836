export interface LabelDescription {
  /** What such a control is. */
  what: string;
  /** The likely fault of a verifier that gets it wrong. */
  fault: string;
}

const unchecked = 'It checks only a part of the clause, or checks it only some of the time.';
const strict = 'It is stricter than the spec, or it remembers an earlier failure.';
const offByOne = 'The bound is off by one step, such as < for <=, or by a floating-point error.';
const looseBound = 'The bound is looser than the spec says, or the value is rounded before it is compared.';

const descriptions = {
  fixed: ['the same bad artifact in every run', 'It checks nothing, or ignores what it finds.'],
  declared: ['an artifact that you labelled', 'It does not apply the rule that this artifact stands for.'],
  'given-violation': ["one of the clause's own violations", unchecked],
  'value-replaced': ['another value in place of the right one', unchecked],
  'value-removed': ['the required text left out', unchecked],
  'value-inserted': ['the forbidden text put in', unchecked],
  'too-long': ['well over the maximum', unchecked],
  'too-short': ['well under the minimum', unchecked],
  'too-high': ['a number well above the limit', unchecked],
  'too-low': ['a number well below the limit', unchecked],
  'context-value': ['a value of the context put in', unchecked],
  'several-edits': ['several edits that the clause rejects together', unchecked],
  edited: ['an edit that the clause rejects', unchecked],

  example: ['an example from the spec', 'It fails good artifacts: it always fails, is inverted, or keeps state.'],
  'fresh-values': ['an example with other context values', 'It has values built in, always fails, or keeps state.'],
  variations: ['an example with every harmless variation at once', strict],
  'trailing-newline': ['an example that ends in a line break', strict],
  'line-break': ['an example with a line break after a punctuation mark', strict],
  reformatted: ['an example as indented JSON', 'It compares bytes where it should parse JSON.'],
  'key-order': ['an example with its keys in another order', 'It depends on the order of keys.'],
  base: ['the good artifact that a known-bad control was made from', strict],
  retouched: ['a known-good control with one word or number changed', strict],
  unchanged: ['the good artifact that a probe was made from', strict],

  'at-max': ['exactly at the maximum', offByOne],
  'at-min': ['exactly at the minimum', offByOne],
  'inside-bound': ['one step inside a bound', 'The bound is tighter than the spec says.'],
  'past-max': ['just past the maximum', looseBound],
  'past-min': ['just past the minimum', looseBound],
  'fraction-off': ['off by a small fraction', 'It rounds numbers before it compares them.'],
  'sign-flipped': ['the number with its sign flipped', 'It drops the sign.'],
  zero: ['zero in place of the number', 'It takes zero for no value and skips the check, or has no lower bound.'],
  'not-a-number': ['no number where one belongs', 'A comparison with NaN is false, and false means pass.'],
  'first-changed': ['the value with its first character changed', 'It compares only the end of the value.'],
  'last-changed': ['the value with its last character changed', 'It compares only the start of the value.'],
  'inner-changed': [
    'the value with a character inside it changed',
    'It compares only the ends or the shape, or uses the value as a pattern without escaping it.',
  ],
  'first-dropped': ['the value without its first character', 'It accepts a part of the value.'],
  'last-dropped': ['the value without its last character', 'It accepts a part of the value.'],
  'added-before': ['the value with a character before it', 'It matches a suffix or a substring, not the whole.'],
  'added-after': ['the value with a character after it', 'It matches a prefix or a substring, not the whole.'],
  'class-changed': ['a character that the pattern does not allow there', 'Its pattern allows more kinds of character.'],
  'part-dropped': [
    'the text without something that the pattern requires',
    'Its pattern lacks that part, or makes it optional.',
  ],
  'parts-swapped': [
    "two of the pattern's parts in the other order",
    'It looks for each part, but not for their order.',
  ],
  'digit-raised': [
    'a digit just outside those that the pattern allows',
    'Its pattern allows a wider range of numbers.',
  ],
  'run-resized': ['a part of the pattern once too often or too seldom', 'Its pattern allows other lengths.'],
  'extra-line': [
    'the value with another line before or after it',
    'Its pattern is matched against one line, not the whole.',
  ],
  'forbidden-form': ['one of the texts that the pattern forbids', 'It knows only some of the forbidden forms.'],
  'final-line-break': [
    'the value with a line break after it',
    'It trims the value, or its $ matches before a final line break, as in Python, where fullmatch does not.',
  ],
  'other-digits': [
    'the value with a digit of another script',
    "Its test for digits takes those of every script, as Python's \\d and isdigit do.",
  ],
  'other-alternative': ["another of the pattern's alternatives", 'It knows only some of the alternatives.'],
  'case-changed': ['the value in another case', 'It treats case otherwise than the spec does.'],
  'inside-token': ['the value inside a longer token', 'It treats token edges otherwise than the spec does.'],
  'inside-word': [
    'the forbidden word inside a longer one',
    'The spec does not say whether that counts. Set "edges" on the clause.',
  ],
  'in-markup': [
    'the forbidden text in Markdown or HTML',
    'It splits on spaces, and strips only some of the marks around a word.',
  ],
  'in-block': [
    'the forbidden text in a code block, a quotation, a comment or a tag',
    'It removes such parts before it searches.',
  ],
  'no-separator': [
    'the forbidden text with no space around it',
    'It splits on spaces, which many scripts do not have.',
  ],
  'zero-width': [
    'the forbidden text with an invisible character in it',
    'It does not remove format characters before it searches.',
  ],
  'full-width': [
    'the forbidden text in full-width characters',
    'It does not normalise the text (NFKC) before it searches.',
  ],
  'violation-at-start': ['a violation at the very start', 'It skips the start, or takes position 0 for "not found".'],
  'violation-in-middle': ['a violation in the middle', 'It skips the middle of the artifact.'],
  'violation-at-end': ['a violation at the very end', 'It reads only the first part of the artifact.'],
  'on-own-line': ['a violation on a line of its own', 'It reads only one line, or its pattern stops at a line break.'],
  'among-many-lines': ['a violation among many lines', 'It reads only the first or the last lines.'],
  'long-in-lines': [
    'well over the maximum, in many lines',
    'It counts only some of the lines, or splits words on spaces alone.',
  ],
  'wide-spaces': ['too few words, with two spaces between them', 'It counts spaces, or the empty pieces between them.'],
  'said-twice': ['the forbidden text twice', 'It looks at one occurrence only.'],
  'by-punctuation': ['a violation next to punctuation', 'It splits on spaces and compares whole pieces.'],
  'long-good': ['a good artifact with the required text far from its start', 'It reads only the first part.'],
  'long-after': ['a good artifact with the required text far from its end', 'It reads only the last part.'],
  'commas-before': [
    'a good artifact with commas before the required text',
    'It splits on commas, or takes one for a part of a number.',
  ],
  'commas-after': [
    'a good artifact with commas after the required text',
    'It splits on commas, or takes one for a part of a number.',
  ],
  'lines-before': [
    'a good artifact with more lines before the required text',
    'It reads only the first line, or its dot stops at a line break.',
  ],
  'lines-after': [
    'a good artifact with more lines after the required text',
    'It reads only the last line, or its dot stops at a line break.',
  ],
  'number-regrouped': [
    'the right number with thousands separators added or removed',
    'It reads 1,800 as two numbers, or compares spellings.',
  ],
  'trailing-zero': [
    'the right number with a zero after its decimals',
    'It compares spellings where it should compare values.',
  ],
  'value-tiny': ['an artifact under a tiny context value', 'It rounds small values, or has a fixed tolerance.'],
  'value-huge': ['an artifact under a huge context value', 'It overflows, or its tolerance grows with the value.'],
  'value-negative': ['an artifact under a negative context value', 'It drops the sign, or does not read one.'],
  'value-zero': ['an artifact under a context value of zero', 'It takes zero for no value, or divides by it.'],
  'value-repeated': ['an artifact under a context value with repeats in it', 'It treats digits or items as a set.'],
  'first-item': ['a violation in the first item of a list', 'It skips the first item, or keeps only the last result.'],
  'middle-item': ['a violation in a middle item of a list', 'It checks only the first or the last item.'],
  'last-item': ['a violation in the last item of a list', 'It stops before the last item.'],
  'late-item': ['a violation in the last item of a long list', 'It checks only the first items.'],
  reordered: ['the right items in another order', 'It sorts the items or compares sets, where order counts.'],
  'extra-item': ['one item too many', 'It checks for a subset where the spec asks for equality.'],
  'missing-item': ['one item too few', 'It checks only the items that are there.'],
  empty: ['empty', 'It passes when there is nothing to check.'],
  'missing-field': ['the field left out', 'It skips the check when the field is absent.'],
  'wrong-type': ['a value of another type', 'It skips the check on a value of an unexpected type.'],
  quoted: ['the right value as a text', 'It converts the value before it compares.'],
  'number-for-boolean': [
    '1 for true, or 0 for false',
    'It compares loosely, or asks only whether the value is truthy.',
  ],
  'boolean-for-number': [
    'false for 0, or true for 1',
    'In Python a bool is an int, and equals one. Check type(value).',
  ],
  'not-json': ['JSON that is cut off', 'It passes what it cannot parse.'],

  'filled-in': ['an example with optional parts filled in', 'It has a rule that the schema lacks.'],
  'bad-format': ['a value that is plainly not of the format', 'It does not assert formats; many validators skip them.'],
  'other-form': ['a value of the format that the pattern does not allow', 'It checks the format, and not the pattern.'],
  'out-of-range': ['a value with the shape of the format, but out of range', 'It checks only the shape of the format.'],
  'other-allowed': ['another value that the keyword allows', 'It allows fewer values than the schema.'],
  'extra-property': ['a property that the schema does not allow', 'It ignores or strips unknown properties.'],
  'duplicate-item': ['a list with two equal items', 'It misses duplicates, or compares only neighbours.'],
  'no-alternative': ['a value that fits no alternative', 'The alternatives are not checked, or one is too loose.'],
  'several-alternatives': ['a value that fits two alternatives', 'It takes oneOf for anyOf.'],
} as const satisfies Record<string, readonly [what: string, fault: string]>;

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
  'value-tiny': 'unusual',
  'value-huge': 'unusual',
  'value-negative': 'unusual',
  'value-zero': 'unusual',
  'value-repeated': 'unusual',
  'inside-word': 'choice',
  'zero-width': 'disguise',
  'full-width': 'disguise',
  'final-line-break': 'dialect',
  'other-digits': 'dialect',
} satisfies Partial<Record<Label, Trait>>;

export function traitOf(label: string): Trait | undefined {
  return traits[label];
}

/** Whether a spec may leave out such probes, under `variations`. */
export function isSwitchable(label: string): boolean {
  return traits[label] === 'unusual' || isAlwaysOpen(label);
}

/** Whether no verdict on such a probe is more than a warning. */
export function isAlwaysOpen(label: string): boolean {
  return traits[label] === 'disguise' || traits[label] === 'dialect';
}

export const LABELS = Object.keys(descriptions) as Label[];

/** Evidence from a later release may hold a label that this one does not know. */
export function describeLabel(label: string): LabelDescription {
  if (!Object.hasOwn(descriptions, label)) {
    return { what: label.replaceAll('-', ' '), fault: 'It disagrees with the spec on such an artifact.' };
  }
  const [what, fault] = descriptions[label as Label];
  return { what, fault };
}

/** For a probe on a matter that the spec leaves open: what the verifier chose, and how to settle it. */
export function choiceOf(label: string, verdict: string): { summary: string; fault: string } | undefined {
  const { what, fault } = describeLabel(label);
  if (isAlwaysOpen(label)) {
    const mend = `If that does not matter, set "variations: { ${label}: false }".`;
    const bySpec = traits[label] === 'disguise' ? 'as the spec does' : 'which the pattern rejects';
    return { summary: `passes ${what}, ${bySpec}`, fault: `${fault} ${mend}` };
  }
  if (traits[label] !== 'choice') return undefined;
  const [does, right, wrong] = verdict === 'pass' ? ['passes', 'token', 'any'] : ['rejects', 'any', 'token'];
  const mend = `Give the clause "edges: ${right}" if that is right, and "edges: ${wrong}" if not.`;
  return { summary: `${does} ${what}, which the spec leaves open`, fault: mend };
}
