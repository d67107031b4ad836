import { withMonthChanged } from '../values/date.js';
import { WITHOUT_VALUE } from '../values/math.js';
import type { AnswerKind } from './kind.js';

export const numberChanged: AnswerKind = {
  name: 'number-changed',
  claim: 'wrong',
  make({ gold: { text, type } }) {
    if (type !== 'math' && type !== 'text') return [];
    const searched = type === 'math' ? text.replace(WITHOUT_VALUE, (unit) => ' '.repeat(unit.length)) : text;
    // The left of an equation often only names what was asked for.
    const digits = [...searched.matchAll(/(?<![\d.])\d/g)].filter(({ index }) => index > searched.indexOf('='));
    // The month of a date stands in the middle.
    const changed = [digits[0], type === 'text' ? digits[1] : undefined, digits.at(-1)].map(
      (digit) => digit && `${text.slice(0, digit.index)}${(Number(digit[0]) % 9) + 1}${text.slice(digit.index + 1)}`,
    );
    return [...changed, withMonthChanged(text)];
  },
};
