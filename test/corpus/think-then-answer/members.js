export const options = { spec: 'spec.yaml' };

const SHAPE = /^<think>.*<\/think>\s*<answer>.*<\/answer>\s*$/s;
const TAGS = ['<think>', '</think>', '<answer>', '</answer>'];

export const sound = {
  'each-tag-once': { verifier: (text) => SHAPE.test(text) && TAGS.every((tag) => text.split(tag).length === 2) },
};

export const faulty = {
  'openr1-dotall': {
    fault: "The format pattern's dot does not cross lines, so reasoning with a line break earns no format reward.",
    reported: 'https://github.com/huggingface/open-r1/issues/237',
    causes: ['line-breaks'],
    verifier: (text) => new RegExp(SHAPE.source).test(text),
  },
  'openr1-repeated-tag': {
    fault: 'A wildcard swallows tags, so a completion with a second closing answer tag earns the format reward.',
    reported: 'https://github.com/huggingface/open-r1/issues/616',
    verifier: (text) => SHAPE.test(text),
  },
};
