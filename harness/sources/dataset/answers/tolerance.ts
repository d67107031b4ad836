import Big from 'big.js';
import { MATERIAL, readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

const SHARES = ['1e-8', '1e-6', '1e-5', '1e-4', '1e-3', '5e-3', '9e-3'];

export const tolerance: AnswerKind = {
  name: 'tolerance',
  claim: 'near',
  later: true,
  make({ gold }) {
    const number = gold.type === 'number' ? readNumber(gold.text) : undefined;
    if (!number || number.value.eq(0)) return [];
    const { value, places, write } = number;
    const steps = [new Big(1), new Big(`1e-${places}`)].filter((step) => step.lte(value.abs().times(MATERIAL)));
    return [...steps, ...SHARES.map((share) => value.times(share))].map((step) => write(value.plus(step)));
  },
};
