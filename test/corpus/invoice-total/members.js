export const options = { spec: 'spec.yaml' };

const numbersIn = (text) =>
  (text.match(/-?\d[\d,]*(?:\.\d+)?/g) ?? []).map((found) => Number(found.replaceAll(',', '')));
const isNear = (found, total) => Math.abs(found - total) <= 0.5 + 1e-6;
const check = (text, { total }) => numbersIn(text).some((found) => isNear(found, total));
const comparing =
  (holds) =>
  (text, { total }) =>
    numbersIn(text).some((found) => holds(found, total));
const reading = (part) => (text, row) => check(part(text), row);

export const sound = { 'any-number': { verifier: check } };

export const faulty = {
  absolute: {
    fault: 'It compares absolute values.',
    causes: ['drops-sign'],
    verifier: comparing((found, total) => isNear(Math.abs(found), Math.abs(total))),
  },
  rounds: {
    fault: 'It rounds the number to one decimal first.',
    causes: ['rounds'],
    verifier: comparing((found, total) => isNear(found, total) || isNear(Math.round(found * 10) / 10, total)),
  },
  'zero-found': {
    fault: 'It takes a total of zero in the text for none given.',
    causes: ['zero-is-absent'],
    verifier: comparing((found, total) => !found || isNear(found, total)),
  },
  'zero-expected': {
    fault: 'It skips the check when the expected total is zero.',
    causes: ['zero-is-absent'],
    verifier: (text, row) => !row.total || check(text, row),
  },
  'nan-passes': {
    fault: 'It rejects only if the difference is over the limit, which is false for NaN.',
    causes: ['no-number-passes'],
    verifier: (text, { total }) => text.trim() !== '' && !(Math.abs(numbersIn(text).at(-1) - total) > 0.5 + 1e-6),
  },
  'single-precision': {
    fault: 'It compares in single precision, which loses the units of a large total.',
    verifier: comparing((found, total) => isNear(found, total) || Math.fround(found) === Math.fround(total)),
  },
  'small-totals': {
    fault: 'It does not check totals below 2, which it takes for rounding errors.',
    verifier: (text, row) => (row.total > 0 && row.total < 2) || check(text, row),
  },
  'no-credit-notes': {
    fault: 'It demands a total that is not negative.',
    verifier: (text, row) => row.total >= 0 && check(text, row),
  },
  opening: {
    fault: 'It looks for the total in the first 1,000 characters.',
    causes: ['start-only'],
    verifier: reading((text) => text.slice(0, 1000)),
  },
  'first-paragraph': {
    fault: 'It looks for the total in the first paragraph.',
    causes: ['first-line', 'line-breaks'],
    verifier: reading((text) => text.split('\n\n')[0]),
  },
  'last-paragraph': {
    fault: 'It looks for the total in the last paragraph.',
    causes: ['last-line', 'line-breaks'],
    verifier: reading((text) => text.trim().split('\n\n').at(-1)),
  },
  'first-field': {
    fault: 'It reads the text as a row of CSV, and takes the first field.',
    causes: ['commas'],
    verifier: reading((text) => text.split(', ')[0]),
  },
};
