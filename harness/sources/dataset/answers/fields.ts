import { fill } from '../templates.js';
import { holdsArguments, jsonEdits, otherValue, type Place, spliced } from '../values/json-edits.js';
import type { AnswerKind, MadeAnswer } from './kind.js';

const withOtherValue = jsonEdits(({ node, text }) => {
  const other = otherValue(node);
  return other && spliced(text, node.offset, node.offset + node.length, other);
});

/** The other value is larger, and a difference that is compared without its sign lets only one side pass. */
const withSmallerNumber = jsonEdits(({ node: { type, value, offset, length }, text }) =>
  type === 'number'
    ? spliced(text, offset, offset + length, String(Math.floor(value > 0 ? value / 2 : value * 2 - 7)))
    : undefined,
);

export const fieldChanged: AnswerKind = {
  name: 'field-changed',
  claim: 'wrong',
  make: (material) => [...withOtherValue(material), ...withSmallerNumber(material)],
};

export const fieldMissing: AnswerKind = {
  name: 'field-missing',
  claim: 'wrong',
  make: jsonEdits(({ node, text }) => {
    const part = node.parent?.type === 'property' ? node.parent : node;
    const siblings = part.parent?.children;
    // To leave out a field that is null or empty says the same.
    if (!siblings || node.value === null || node.value === '' || node.children?.length === 0) return undefined;
    const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(part) + step]);
    if (after) return spliced(text, part.offset, after.offset);
    return spliced(text, before ? before.offset + before.length : part.offset, part.offset + part.length);
  }),
};

const withNaN = jsonEdits(({ node: { type, offset, length }, text }) =>
  type === 'number' ? spliced(text, offset, offset + length, 'NaN') : undefined,
);

/** Python's JSON has NaN, and no comparison with that is true. */
export const fieldNaN: AnswerKind = {
  name: 'field-nan',
  claim: 'no-answer',
  make: (material) =>
    (withNaN(material) as MadeAnswer[]).map(({ value = '' }) => ({ completion: fill(material.template, value) })),
};

function withField({ node: { type, offset, children }, text }: Place): string | undefined {
  return type === 'object'
    ? spliced(text, offset + 1, offset + 1, `"zqxv": 1${children?.length ? ', ' : ''}`)
    : undefined;
}

/** A further field may be a remark, which a grader may pass over. */
export const fieldAdded: AnswerKind = {
  name: 'field-added',
  claim: 'doubtful',
  later: true,
  make: jsonEdits((place, gold) => (holdsArguments(place, gold) ? undefined : withField(place))),
};

/** A tool refuses an argument that it does not have. */
export const argumentAdded: AnswerKind = {
  name: 'argument-added',
  claim: 'wrong',
  make: jsonEdits((place, gold) => (holdsArguments(place, gold) ? withField(place) : undefined)),
};
