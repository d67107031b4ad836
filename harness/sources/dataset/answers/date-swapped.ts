import { withDaySwapped } from '../values/date.js';
import type { AnswerKind } from './kind.js';

export const dateSwapped: AnswerKind = {
  name: 'date-swapped',
  claim: 'wrong',
  make: ({ gold }) => (gold.type === 'open' ? [] : [withDaySwapped(gold.text)]),
};
