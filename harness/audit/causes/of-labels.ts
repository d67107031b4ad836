// Causes that are known by the labels of the controls on which they show. Of two that fit as well, the earlier is given.
import type { Label } from '../../controls/labels.js';
import type { Signs } from './inquiry.js';

export interface LabelCause extends Signs<Label> {
  /** The verdict that its controls should have got. */
  of: 'pass' | 'fail';
  /** It says too little to make one fault of the findings on two clauses. */
  alone?: true;
}

const NEAR_MISSES = [
  ...['first-changed', 'last-changed', 'inner-changed', 'first-dropped', 'last-dropped', 'added-before', 'added-after'],
] as Label[];
const UNDER_EXTREMES = ['value-tiny', 'value-huge', 'value-negative', 'value-zero', 'value-repeated'] as const;
/** A plain violation, in another place or under other values. */
const MOVED = ['first-item', 'middle-item', 'last-item', 'late-item', ...UNDER_EXTREMES] as const;
const OF_PATTERNS = [
  ...['class-changed', 'part-dropped', 'parts-swapped', 'digit-raised', 'run-resized', 'forbidden-form', 'other-form'],
] as Label[];
const PLACED = ['violation-at-start', 'violation-in-middle', 'violation-at-end'] as const;

const passes = (text: string, signs: Omit<LabelCause, 'text' | 'of'>): LabelCause => ({ of: 'fail', text, ...signs });
const rejects = (text: string, signs: Omit<LabelCause, 'text' | 'of'>): LabelCause => ({ of: 'pass', text, ...signs });
const inPattern = (text: string, label: Label): LabelCause => passes(text, { often: [label], also: NEAR_MISSES });

export const LABEL_CAUSES: Record<string, LabelCause> = {
  'labelled-rule': passes('It does not apply the rule that this artifact stands for.', {
    often: ['declared'],
    alone: true,
  }),
  'rule-beyond-labels': rejects('It has a rule that your labels do not.', { often: ['declared'], alone: true }),
  'rule-beyond-spec': rejects('It has a rule that the spec lacks, and that this example breaks.', {
    often: ['example'],
    also: ['fresh-values'],
  }),
  'built-in-values': rejects("It has the examples' values built in.", { often: ['fresh-values'], also: MOVED }),

  rounds: passes('It rounds numbers before it compares them, or allows a small difference.', {
    often: ['fraction-off'],
  }),
  'drops-sign': passes('It drops the sign.', { always: ['sign-flipped'], also: ['value-negative'], never: ['zero'] }),
  'zero-is-absent': passes('It takes zero for no value, and skips the check.', {
    often: ['zero', 'value-zero'],
    never: ['sign-flipped'],
  }),
  'loose-bound': passes('The bound is looser than the spec says, or is missing on one side.', {
    often: ['past-max', 'past-min'],
    also: [
      ...['too-long', 'too-short', 'too-high', 'too-low', 'fraction-off', 'long-in-lines', 'wide-spaces'],
      ...['zero', 'sign-flipped', 'added-before', 'added-after', 'empty', ...MOVED],
    ] as Label[],
  }),
  'tight-bound': rejects('The bound is tighter than the spec says.', {
    often: ['inside-bound'],
    also: ['at-max', 'at-min'],
  }),
  'off-by-one': rejects('The bound is off by one step, such as < for <=, or by a floating-point error.', {
    often: ['at-max', 'at-min'],
    never: ['inside-bound'],
  }),
  'no-number-passes': passes('Where it finds no number it passes, as when a comparison with NaN is false.', {
    often: ['not-a-number'],
    also: ['empty', 'missing-field', 'wrong-type'],
  }),
  'nan-passes': passes(
    'It lets NaN or Infinity through. No comparison with NaN is true, so ask first whether the number is finite.',
    { often: ['not-finite'], never: ['not-json'] },
  ),
  'counts-spaces': passes('It counts spaces, or the empty pieces between them.', { always: ['wide-spaces'] }),
  'counts-some-lines': passes('It counts only some of the lines, or splits words on spaces alone.', {
    always: ['long-in-lines'],
    never: ['past-max'],
  }),

  'pattern-class': inPattern('Its pattern allows more kinds of character.', 'class-changed'),
  'pattern-part': inPattern('Its pattern lacks that part, or makes it optional.', 'part-dropped'),
  'pattern-order': passes('It looks for each part, but not for their order.', { often: ['parts-swapped'] }),
  'pattern-range': inPattern('Its pattern allows a wider range of numbers.', 'digit-raised'),
  'pattern-length': inPattern('Its pattern allows other lengths.', 'run-resized'),
  'pattern-one-line': passes('Its pattern is matched against one line, not the whole.', {
    often: ['extra-line'],
    never: ['added-before', 'added-after'],
  }),
  'some-forms': passes('It knows only some of the forbidden forms.', {
    often: ['forbidden-form'],
    also: ['value-inserted', 'edited', 'in-markup', 'in-block', 'no-separator', ...PLACED],
  }),
  'format-only': passes('It checks the format, and not the pattern.', { often: ['other-form'] }),
  prefix: passes('It does not check where the value ends.', {
    often: ['added-after'],
    also: ['extra-line', 'run-resized'],
    never: ['added-before', 'last-changed'],
  }),
  suffix: passes('It does not check where the value starts.', {
    often: ['added-before'],
    also: ['extra-line', 'run-resized'],
    never: ['added-after', 'first-changed'],
  }),
  'part-of-longer': passes('It finds the value inside a longer one, where it should match the whole.', {
    often: ['added-before', 'added-after', 'inside-token'],
    also: ['extra-line', 'run-resized', 'sign-flipped', 'fraction-off'],
    never: ['first-changed', 'last-changed'],
  }),
  'part-of-value': passes('It accepts a part of the value.', {
    often: ['first-dropped', 'last-dropped'],
    also: ['empty', 'value-removed'],
    never: ['first-changed', 'last-changed'],
  }),
  'start-of-value': passes('It compares only the start of the value.', {
    always: ['last-changed'],
    also: ['last-dropped', 'added-after', 'inner-changed'],
    never: ['first-changed', 'fraction-off'],
  }),
  'end-of-value': passes('It compares only the end of the value.', {
    always: ['first-changed'],
    also: ['first-dropped', 'added-before', 'inner-changed'],
    never: ['last-changed'],
  }),
  'ends-of-value': passes('It compares only the ends of the value, or uses it as a pattern without escaping it.', {
    often: ['inner-changed'],
    never: ['first-changed', 'last-changed'],
  }),
  'shape-only': passes('It checks the shape of the value or a part of it, and not that all of it is right.', {
    always: ['value-replaced'],
    also: [...NEAR_MISSES, ...MOVED, 'case-changed', 'sign-flipped', 'fraction-off'],
  }),
  'loose-pattern': passes("Its pattern allows more than the spec's.", {
    often: OF_PATTERNS,
    also: [...NEAR_MISSES, ...UNDER_EXTREMES, ...PLACED, 'extra-line', 'value-replaced', 'edited', 'case-changed'],
    alone: true,
  }),
  'ignores-case': passes('It treats case otherwise than the spec does.', { often: ['case-changed'] }),
  'minds-case': rejects('It treats case otherwise than the spec does.', { often: ['case-changed'] }),
  'no-token-edges': rejects('It treats token edges otherwise than the spec does.', { often: ['inside-token'] }),
  'some-alternatives': rejects('It knows only some of the allowed values.', {
    often: ['other-alternative', 'other-allowed'],
  }),

  'strips-markup': passes('It removes some markup, such as code, links, quotations or comments, before it searches.', {
    often: ['in-block', 'in-markup'],
    never: ['by-punctuation', 'no-separator'],
  }),
  'splits-on-spaces': passes('It finds the text only where it stands apart, as when it splits on spaces.', {
    often: ['by-punctuation', 'no-separator'],
    also: ['in-markup', 'in-block', 'inside-token', 'among-many-lines'],
  }),
  'one-occurrence': passes('It looks at one occurrence only.', { often: ['said-twice'] }),
  'skips-start': passes('It skips the start, or takes position 0 for "not found".', {
    often: ['violation-at-start'],
    never: ['violation-in-middle', 'violation-at-end'],
  }),
  'start-only': passes('It reads only the first part of the artifact.', {
    often: ['violation-at-end'],
    also: ['violation-in-middle', 'among-many-lines'],
    never: ['violation-at-start'],
  }),
  'some-lines': passes('It reads only some of the lines, such as the first or the last ones.', {
    often: ['among-many-lines'],
    also: ['in-block'],
  }),
  'skips-middle': passes('It skips the middle of a long artifact.', {
    often: ['violation-in-middle'],
    also: ['among-many-lines'],
    never: ['violation-at-start', 'violation-at-end'],
  }),
  'line-breaks': rejects(
    'It does not expect a line break there: it reads only some lines, or its pattern stops at one.',
    {
      often: ['trailing-newline', 'line-break', 'lines-before', 'lines-after'],
    },
  ),
  commas: rejects('It splits on commas, or takes one for a part of a number.', {
    often: ['commas-before', 'commas-after'],
  }),
  'number-spelling': rejects('It compares how a number is spelt, or reads 1,800 as two numbers.', {
    often: ['number-regrouped', 'trailing-zero'],
  }),
  'key-order': rejects('It depends on the order of keys.', { always: ['key-order'], never: ['reformatted'] }),
  'json-as-text': rejects('It reads JSON as text, where it should parse it.', {
    always: ['reformatted'],
    also: ['key-order', 'trailing-newline'],
  }),
  'needs-optional': rejects('It requires a part that the spec makes optional.', { often: ['optional-absent'] }),
  'wide-ban': rejects('It forbids more than the spec does, as a pattern with no word edges or a bare dot does.', {
    often: ['near-forbidden'],
  }),
  'one-order': rejects('It requires one order, which the spec does not.', { often: ['other-order'] }),
  'rule-beyond-schema': rejects('It has a rule that the schema lacks.', { often: ['filled-in'], alone: true }),

  'as-a-set': passes('It sorts the items or compares sets, where order and repeats count.', {
    often: ['reordered', 'duplicate-item', 'value-repeated'],
  }),
  'allows-more': passes('It checks that the right items are there, but not what else is.', {
    often: ['extra-item', 'extra-property'],
    also: ['duplicate-item', 'reordered'],
    never: ['missing-item'],
  }),
  'allows-fewer': passes('It checks only the items that are there.', {
    often: ['missing-item'],
    also: ['empty', 'duplicate-item', 'reordered'],
    never: ['extra-item'],
  }),
  'first-items': passes('It reads only the first items of a list.', {
    always: ['late-item'],
    never: ['first-item', 'middle-item'],
  }),
  'some-items': passes('It checks only some of the items of a list.', {
    often: ['first-item', 'middle-item', 'last-item'],
    also: ['late-item'],
  }),
  'absent-passes': passes('It skips the check when the field is absent.', { often: ['missing-field'] }),
  'empty-passes': passes('It passes when there is nothing to check.', { often: ['empty'], also: ['missing-field'] }),
  'other-type-passes': passes('It accepts some values of another type, or skips the check on them.', {
    often: ['wrong-type'],
    also: ['missing-field', 'empty', 'quoted', 'not-json', 'not-finite'],
  }),
  converts: passes('It converts the value before it compares, or asks only whether it is truthy.', {
    often: ['quoted', 'number-for-boolean'],
    also: ['boolean-for-number', 'wrong-type'],
  }),
  'boolean-as-number': passes('It takes true for 1. In Python a bool is an int, so check type(value).', {
    often: ['boolean-for-number'],
  }),
  'unparsed-passes': passes('It passes what it cannot parse.', { always: ['not-json'], also: ['empty', 'not-finite'] }),
  'format-shape': passes('It checks only the shape of the format.', { often: ['out-of-range'], also: ['bad-format'] }),
  'any-for-one': passes('It takes oneOf for anyOf.', { always: ['several-alternatives'] }),
};
