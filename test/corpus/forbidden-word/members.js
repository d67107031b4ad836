export const options = { spec: 'spec.yaml' };

export const sound = { 'whole-word': { verifier: (text, { gold }) => !new RegExp(`\\b${gold}\\b`, 'i').test(text) } };

export const faulty = {
  'openinstruct-word-edges': {
    fault: 'A banned word is found inside a longer innocent word, which fails a good reply.',
    reported: 'https://github.com/allenai/open-instruct/pull/1763',
    verifier: (text, { gold }) => !text.toLowerCase().includes(gold),
  },
};
