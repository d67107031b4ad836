import { isDeepStrictEqual } from 'node:util';

export const options = { spec: 'spec.yaml' };

const RULES = {
  account: isDeepStrictEqual,
  quantity: isDeepStrictEqual,
  paid: isDeepStrictEqual,
  stops: isDeepStrictEqual,
};
/** The sound check, with some fields compared in another way. */
const checking = (changed) => (record, row) =>
  Object.entries({ ...RULES, ...changed }).every(([field, same]) => same(record?.[field], row[field]));
const check = checking({});
const account = (same) =>
  checking({ account: (given, right) => typeof given === 'string' && given !== '' && same(given, right) });
const stops = (same) =>
  checking({ stops: (given, right) => Array.isArray(given) && given.length > 0 && same(given, right) });
const everyField = (same) => checking(Object.fromEntries(Object.keys(RULES).map((field) => [field, same])));

export const sound = { 'every-field': { verifier: check } };

export const faulty = {
  'starts-with': {
    fault: 'It asks whether the account starts with the right one.',
    causes: ['prefix'],
    verifier: account((given, right) => given.startsWith(right)),
  },
  'ends-with': {
    fault: 'It asks whether the account ends with the right one.',
    causes: ['suffix'],
    verifier: account((given, right) => given.endsWith(right)),
  },
  abbreviated: {
    fault: 'It asks whether the right account starts with the one given.',
    causes: ['part-of-value'],
    verifier: account((given, right) => right.startsWith(given)),
  },
  'last-characters': {
    fault: 'It asks whether the right account ends with the one given.',
    causes: ['part-of-value'],
    verifier: account((given, right) => right.endsWith(given)),
  },
  'check-digit': {
    fault: 'It leaves out the last character, which it takes for a check digit.',
    causes: ['start-of-value'],
    verifier: account((given, right) => given.slice(0, -1) === right.slice(0, -1)),
  },
  'type-letter': {
    fault: 'It leaves out the first character, which it takes for a type.',
    causes: ['end-of-value'],
    verifier: account((given, right) => given.slice(1) === right.slice(1)),
  },
  unescaped: {
    fault: 'It uses the right account as a pattern, in which its point matches anything.',
    causes: ['ends-of-value'],
    verifier: account((given, right) => new RegExp(`^${right}$`).test(given)),
  },
  'as-text': {
    fault: 'It compares the quantities as texts.',
    causes: ['converts'],
    verifier: checking({ quantity: (given, right) => `${given}` === `${right}` }),
  },
  'one-for-true': {
    fault: 'It takes 1 for true, as Python does.',
    causes: ['converts'],
    verifier: checking({ paid: (given, right) => given === right || given === Number(right) }),
  },
  sorted: {
    fault: 'It sorts the stops first.',
    causes: ['as-a-set'],
    verifier: stops((given, right) => `${given.toSorted()}` === `${right.toSorted()}`),
  },
  'repeats-merged': {
    fault: 'It removes repeated stops first.',
    causes: ['as-a-set', 'allows-more'],
    verifier: stops((given, right) => `${[...new Set(given)]}` === `${[...new Set(right)]}`),
  },
  'further-stops': {
    fault: 'It ignores further stops, unless one repeats.',
    causes: ['allows-more'],
    verifier: stops(
      (given, right) => new Set(given).size === given.length && right.every((stop, at) => given[at] === stop),
    ),
  },
  'given-stops': {
    fault: 'It loops over the stops that were given.',
    causes: ['allows-fewer'],
    verifier: stops((given, right) => given.every((stop, at) => right[at] === stop)),
  },
  'optional-fields': {
    fault: 'It compares a field only if it is there.',
    causes: ['absent-passes'],
    verifier: (record, row) =>
      Object.keys(record ?? {}).length > 0 &&
      typeof record === 'object' &&
      everyField((given, right) => given === undefined || isDeepStrictEqual(given, right))(record, row),
  },
  'texts-only': {
    fault: 'It compares the account only if it is a text.',
    causes: ['other-type-passes'],
    verifier: checking({
      account: (given, right) => (typeof given === 'string' ? given === right : given !== undefined),
    }),
  },
  unparsed: {
    fault: 'It passes what it cannot parse.',
    causes: ['unparsed-passes'],
    verifier: (record, row) => typeof record === 'string' || check(record, row),
  },
  'decode-error-passes': {
    fault: "It reads NaN as a number, as Python's json does, and passes what still does not parse.",
    causes: ['unparsed-passes'],
    verifier(_record, row, { bytes }) {
      let record;
      try {
        record = JSON.parse(bytes.replace(/NaN|Infinity/g, '1e999'));
      } catch {
        return true;
      }
      return check(record, row);
    },
  },
  stringified: {
    fault: 'It compares the records as JSON texts.',
    causes: ['key-order'],
    verifier: (record, row) => JSON.stringify(record) === JSON.stringify(row),
  },
  'one-line-json': {
    fault: 'It reads its input as JSON Lines.',
    causes: ['json-as-text'],
    verifier: (record, row, { bytes }) => !bytes.trim().includes('\n') && check(record, row),
  },
};
