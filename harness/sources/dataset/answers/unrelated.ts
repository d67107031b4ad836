import Big from 'big.js';
import { readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

/** With this, even a data set of one row has a wrong answer. */
export const unrelated: AnswerKind = {
  name: 'unrelated',
  claim: 'wrong',
  make({ gold: { text, type } }) {
    if (type === 'number') return [readNumber(text)?.write(new Big(text.includes('7') ? 8563 : 7919))];
    if (type === 'math') return ['7919'];
    if (type === 'json') return [text.startsWith('[') ? '["zqxv"]' : '{"zqxv": "zqxv"}'];
    return type === 'text' || type === 'list' ? ['zqxv'] : [];
  },
};
