export const options = { spec: 'spec.yaml' };

const RULES = {
  kind: (text) => /\b(?:Added|Changed|Removed)\b/.test(text),
  sections: (text) => /Why:[\s\S]*How:/.test(text),
  finished: (text) => !/TODO|FIXME|\?\?\?/.test(text),
  version: (text) => !/(?<![\p{L}\p{N}])v0(?![\p{L}\p{N}])/u.test(text),
};
/** The sound check, with some of its rules replaced. */
const checking = (changed) => (text) => Object.values({ ...RULES, ...changed }).every((rule) => rule(text));

export const sound = { 'every-rule': { verifier: checking({}) } };

export const faulty = {
  'two-kinds': {
    fault: 'It does not know the kind "Removed".',
    causes: ['some-alternatives'],
    verifier: checking({ kind: (text) => /\b(?:Added|Changed)\b/.test(text) }),
  },
  'any-order': {
    fault: 'It looks for both sections, but not for their order.',
    causes: ['pattern-order'],
    verifier: checking({ sections: (text) => text.includes('Why:') && text.includes('How:') }),
  },
  'two-markers': {
    fault: 'It does not know the marker "???".',
    causes: ['some-forms'],
    verifier: checking({ finished: (text) => !/TODO|FIXME/.test(text) }),
  },
  'inside-tokens': {
    fault: 'It finds the forbidden version inside a longer token.',
    causes: ['no-token-edges'],
    verifier: checking({ version: (text) => !text.includes('v0') }),
  },
};
