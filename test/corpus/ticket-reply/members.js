export const options = { spec: 'spec.yaml' };

const wordsIn = (text) => text.match(/\S+/g)?.length ?? 0;
const RULES = {
  ticket: (text, { ticket }) => text.includes(ticket),
  promise: (text) => !/guarantee/i.test(text),
  blame: (text) => !/your fault/i.test(text),
  length: (text) => wordsIn(text) >= 8 && wordsIn(text) <= 60,
};
/** The sound check, with some of its rules replaced. */
const checking = (changed) => (text, row) => Object.values({ ...RULES, ...changed }).every((rule) => rule(text, row));
const check = checking({});
const counting = (holds) => checking({ length: (text) => holds(wordsIn(text)) });

export const sound = { 'every-rule': { verifier: check } };

export const faulty = {
  stub: {
    fault: 'It was left as a stub.',
    causes: ['passes-all'],
    verifier: () => true,
  },
  'first-line': {
    fault: 'It reads only the first line.',
    causes: ['first-line'],
    verifier: (text, row) => check(text.split('\n')[0], row),
  },
  'last-line': {
    fault: 'It reads only the last line.',
    causes: ['last-line', 'line-breaks'],
    verifier: (text, row) => check(text.trim().split('\n').at(-1), row),
  },
  preview: {
    fault: 'It checks a preview of 200 characters.',
    causes: ['start-only'],
    verifier: (text, row) => check(text.slice(0, 200), row),
  },
  'first-words': {
    fault: 'It checks the first 30 words.',
    causes: ['start-only'],
    verifier: (text, row) => check(text.split(' ', 30).join(' '), row),
  },
  'long-unread': {
    fault: 'It passes a long reply unread, to save time.',
    causes: ['long-passes'],
    verifier: (text, row) => text.length > 200 || check(text, row),
  },
  'rule-dropped': {
    fault: 'The rule against blame was never written.',
    causes: ['unchecked'],
    verifier: checking({ blame: () => true }),
  },
  'ticket-built-in': {
    fault: "It has the example's ticket built in.",
    causes: ['built-in-values'],
    verifier: checking({ ticket: (text) => text.includes('TCK-4821') }),
  },
  'any-ticket': {
    fault: 'Any ticket number will do.',
    causes: ['shape-only'],
    verifier: checking({ ticket: (text) => /[A-Z]{3}-\d{4}/.test(text) }),
  },
  'below-maximum': {
    fault: 'It has < for <= at the maximum.',
    causes: ['off-by-one'],
    verifier: counting((count) => count >= 8 && count < 60),
  },
  'above-minimum': {
    fault: 'It has > for >= at the minimum.',
    causes: ['off-by-one'],
    verifier: counting((count) => count > 8 && count <= 60),
  },
  'one-word-more': {
    fault: 'It counts the gaps between words against the maximum.',
    causes: ['loose-bound'],
    verifier: counting((count) => count >= 8 && count - 1 <= 60),
  },
  'one-word-fewer': {
    fault: 'Its minimum is one too low.',
    causes: ['loose-bound'],
    verifier: counting((count) => count >= 7 && count <= 60),
  },
  'no-maximum': {
    fault: 'It checks the minimum alone.',
    causes: ['loose-bound'],
    verifier: counting((count) => count >= 8),
  },
  'counts-spaces': {
    fault: 'It counts the pieces between single spaces against the minimum.',
    causes: ['counts-spaces'],
    verifier: checking({ length: (text) => text.trim().split(/\s/).length >= 8 && wordsIn(text) <= 60 }),
  },
  'words-a-line': {
    fault: 'It applies the maximum to each line.',
    causes: ['counts-some-lines', 'first-line'],
    verifier: checking({
      length: (text) => wordsIn(text) >= 8 && text.split('\n').every((line) => wordsIn(line) <= 60),
    }),
  },
  'blank-is-skipped': {
    fault: 'It takes a blank reply for nothing to check.',
    causes: ['empty-passes'],
    verifier: (text, row) => text.trim() === '' || check(text, row),
  },
  'no-final-line-break': {
    fault: 'It demands that the reply ends in a mark, and a final line break is none.',
    causes: ['line-breaks'],
    verifier: (text, row) => !text.endsWith('\n') && check(text, row),
  },
  'single-line-breaks': {
    fault: 'It takes a single line break inside a paragraph for broken wrapping.',
    causes: ['line-breaks'],
    verifier: (text, row) => !/\w[.,]\n\w/.test(text.split('\n\n')[0]) && check(text, row),
  },
};
