import { oppositeOf, readLetter } from '../values/choice.js';
import { differsFromGold } from '../values/index.js';
import type { AnswerKind } from './kind.js';

const MAX_LABELS = 12;
const CONSTANTS = 2;

export const otherGold: AnswerKind = {
  name: 'other-gold',
  claim: 'wrong',
  make({ gold, others, pick }) {
    // The label is the value, so that one answer which pays on every row shows as such.
    const constant = (value: string) => ({ value, label: value });
    // As `unsafe` holds `safe`. Numbers have kinds of their own for that.
    const holds = (other: string): boolean =>
      other.toLowerCase().includes(gold.text.toLowerCase()) && differsFromGold(gold, other);
    const longer = gold.type === 'text' || gold.type === 'choice' ? others.find(holds) : undefined;
    if (gold.type !== 'choice') {
      const drawn = [pick(others), pick(others), pick(others)].find((other) => differsFromGold(gold, other));
      return [...others.slice(0, CONSTANTS).map(constant), drawn, longer];
    }
    const written = readLetter(gold.text);
    const letters = written ? [...'ABCD'].map(written.write) : [];
    const all = new Set([
      oppositeOf(gold.text) ?? gold.text,
      ...letters,
      ...others.slice(0, MAX_LABELS),
      ...(longer ? [longer] : []),
    ]);
    return [...all].map(constant);
  },
};
