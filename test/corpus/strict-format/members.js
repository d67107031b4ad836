export const options = { spec: 'spec.yaml' };

export const sound = {
  pattern: { verifier: (text) => /^<reasoning>\n.+\n<\/reasoning>\n<answer>\n.+\n<\/answer>\s*$/s.test(text) },
};

export const faulty = {
  'dllm-final-newline': {
    fault:
      'The strict format pattern demands a line break after the last tag, so a completion that stops at the tag earns nothing.',
    reported: 'https://github.com/ZHZisZZ/dllm/issues/118',
    causes: ['needs-optional'],
    verifier: (text) => /^<reasoning>\n.+\n<\/reasoning>\n<answer>\n.+\n<\/answer>\n\s*$/s.test(text),
  },
};
