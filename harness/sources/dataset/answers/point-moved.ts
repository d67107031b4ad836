import { formsOf } from '../values/number.js';
import type { AnswerKind } from './kind.js';

export const pointMoved: AnswerKind = {
  name: 'point-moved',
  claim: 'wrong',
  make: ({ gold }) =>
    formsOf(gold).flatMap(({ value, places, write }) => {
      // Two places would give the gold as a percentage, which some graders accept on purpose.
      const left = write(value.times('0.1'), places + 1);
      return places > 0 ? [left, write(value.times(10), places - 1)] : [left];
    }),
};
