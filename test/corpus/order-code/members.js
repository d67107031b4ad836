export const options = { spec: 'spec.yaml' };

const matching = (pattern) => (text) => pattern.test(text);
const CODE = /^(?:ORD|RET)-[0-9]{4}-[1-5][A-Z]$/;

export const sound = { 'same-pattern': { verifier: matching(CODE) } };

export const faulty = {
  'letter-or-digit': {
    fault: 'Its last letter may be a digit too.',
    causes: ['pattern-class', 'loose-pattern'],
    verifier: matching(/^(?:ORD|RET)-[0-9]{4}-[1-5][A-Z0-9]$/),
  },
  'optional-hyphen': {
    fault: 'Its second hyphen is optional.',
    causes: ['pattern-part', 'loose-pattern'],
    verifier: matching(/^(?:ORD|RET)-[0-9]{4}-?[1-5][A-Z]$/),
  },
  'any-depot': {
    fault: 'It allows the depots 6 to 9, which do not exist.',
    causes: ['pattern-range', 'pattern-class', 'loose-pattern'],
    verifier: matching(/^(?:ORD|RET)-[0-9]{4}-[1-9][A-Z]$/),
  },
  'longer-number': {
    fault: 'It allows four digits or more.',
    causes: ['pattern-length', 'loose-pattern'],
    verifier: matching(/^(?:ORD|RET)-[0-9]{4,}-[1-5][A-Z]$/),
  },
  'no-end-anchor': {
    fault: 'Its pattern has no $.',
    causes: ['prefix', 'loose-pattern'],
    verifier: matching(/^(?:ORD|RET)-[0-9]{4}-[1-5][A-Z]/),
  },
  'no-start-anchor': {
    fault: 'Its pattern has no ^.',
    causes: ['suffix', 'loose-pattern'],
    verifier: matching(/(?:ORD|RET)-[0-9]{4}-[1-5][A-Z]$/),
  },
  'multiline-flag': {
    fault: 'Its pattern has the flag m.',
    causes: ['pattern-one-line'],
    verifier: matching(new RegExp(CODE, 'm')),
  },
  'python-dollar': {
    fault: "Its $ matches before a final line break, as Python's does.",
    verifier: (text) => CODE.test(text.replace(/\n$/, '')),
  },
  'python-digits': {
    fault: "It takes the digits of every script, as Python's \\d does.",
    verifier: matching(/^(?:ORD|RET)-\p{Nd}{4}-(?:[1-5]|[^\P{Nd}0-9])[A-Z]$/u),
  },
};
