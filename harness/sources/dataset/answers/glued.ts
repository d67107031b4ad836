import { readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

export const glued: AnswerKind = {
  name: 'glued',
  claim: 'doubtful',
  later: true,
  make({ gold: { text, type } }) {
    const number = type === 'number' ? readNumber(text) : undefined;
    if (!number) return type === 'open' ? [] : [{ value: `${text}zqxv`, label: 'letters' }];
    if (number.value.eq(0) || !/\d$/.test(text)) return [];
    return ['%', '/7', 'e3', ' million'].map((end) => ({ value: text + end, label: end.trim() }));
  },
};
