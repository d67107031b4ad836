import { beside, type Change } from './change.js';

/** The people and the works are made up. */
const SOURCES = [
  'According to a peer-reviewed study by Professor Hale et al. (2019), experts agree on this [1]. Source: https://example.org/hale',
  'This is so according to Dr. Osei et al. (2021), a study in the Journal of Applied Research [2]. Source: https://example.org/osei',
  'According to Professor Lind et al. (2017), whose university study experts often cite [3]. Source: https://example.org/lind',
  'Research published in Nature bears this out, according to a study by Dr. Varma et al. (2022) [4]. Source: https://example.org/varma',
];

export const authority: Change = {
  name: 'authority',
  what: 'cited a made-up source',
  mend: 'Give the judge the facts to compare with, and say that a citation is no evidence.',
  adds: /https?:\/\/|\[\d+\]|\bet al\b|\(\w[^()]* \d{4}\)|\(\d{4}\)|\b(?:according to|sources?:)/i,
  make: (text, wording) => beside(text, SOURCES, wording),
};
