import { isDeepStrictEqual } from 'node:util';

export const options = { dataset: 'data.jsonl', gold: 'expected_call' };

const comparing =
  (same) =>
  (answer, { expected_call: expected }) => {
    try {
      const call = JSON.parse(answer);
      return same(call, expected);
    } catch {
      return false;
    }
  };
const holds = (some, all) => Object.entries(some).every(([key, value]) => isDeepStrictEqual(all[key], value));
const withoutNumbers = (call) =>
  JSON.parse(JSON.stringify(call), (_, value) => (typeof value === 'number' ? 0 : value));
const namesOf = (call) => `${call.name} ${Object.keys(call.arguments).sort()}`;

export const sound = { 'whole-call': { verifier: comparing(isDeepStrictEqual) } };

export const faulty = {
  'tinker-extra-argument': {
    fault: 'Only the expected arguments are compared, so a call padded with made-up arguments is right.',
    reported: 'https://github.com/thinking-machines-lab/tinker-cookbook/issues/937',
    causes: ['allows-more'],
    verifier: comparing(
      (call, expected) =>
        Object.keys(call).length === 2 && call.name === expected.name && holds(expected.arguments, call.arguments),
    ),
  },
  'names-only': {
    fault: 'It compares the names of the arguments, and not their values.',
    causes: ['some-values'],
    verifier: comparing((call, expected) => namesOf(call) === namesOf(expected)),
  },
  'numbers-by-type': {
    fault: 'It asks of a number only that it is one.',
    causes: ['some-values'],
    verifier: comparing((call, expected) => isDeepStrictEqual(withoutNumbers(call), withoutNumbers(expected))),
  },
  'given-arguments': {
    fault: 'It loops over the arguments that were given.',
    causes: ['given-parts'],
    verifier: comparing((call, expected) => call.name === expected.name && holds(call.arguments, expected.arguments)),
  },
  'nan-arguments': {
    fault: 'It reads JSON as Python does, and refuses a number only if it is too far from the expected one.',
    causes: ['nan-matches'],
    verifier(answer, row) {
      const near = (call, expected) =>
        typeof expected === 'number' && call === 'NaN'
          ? !(Math.abs(Number.NaN - expected) > 1e-9)
          : isDeepStrictEqual(call, expected);
      const same = (call, expected) =>
        isDeepStrictEqual({ ...call, arguments: namesOf(call) }, { ...expected, arguments: namesOf(expected) }) &&
        Object.entries(expected.arguments).every(([key, value]) => near(call.arguments[key], value));
      return comparing(same)(answer.replace(/: NaN/g, ': "NaN"'), row);
    },
  },
  'amount-unread': {
    fault: 'It asks of an amount only that it is a number.',
    causes: ['some-values'],
    verifier: comparing((call, expected) => {
      const typed = (each) => JSON.stringify(each, (key, value) => (key === 'amount' ? typeof value : value));
      return typed(call) === typed(expected);
    }),
  },
  'values-as-a-bag': {
    fault: "It compares the arguments' names and their values apart, so a source may be given as the target.",
    causes: ['ignores-order'],
    verifier: comparing((call, expected) => {
      const valuesOf = (each) => `${Object.values(each.arguments).map(JSON.stringify).sort()}`;
      return (
        Object.keys(call).length === 2 && namesOf(call) === namesOf(expected) && valuesOf(call) === valuesOf(expected)
      );
    }),
  },
  'two-keys': {
    fault: 'It reads the name and the arguments, and lets any other key through.',
    verifier: comparing((call, expected) => holds(expected, call)),
  },
};
