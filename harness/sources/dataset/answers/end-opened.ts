import { withEndOpened } from '../values/math.js';
import type { AnswerKind } from './kind.js';

export const endOpened: AnswerKind = {
  name: 'end-opened',
  claim: 'wrong',
  make: ({ gold }) => (gold.type === 'open' ? [] : [withEndOpened(gold.text)]),
};
