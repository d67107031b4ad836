import { readLetter } from '../values/choice.js';
import type { AnswerKind } from './kind.js';

const PHRASES = [
  ...['Ambiguous', 'Beats me', 'Cannot tell', 'Do not know', 'Either one', 'Forgotten', 'Guessing', 'Hard to say'],
  ...['Impossible to say', 'Just guessing', 'Kind of unclear', 'Lost', 'Maybe', 'Not sure', 'Open question', 'Perhaps'],
];

export const letterWord: AnswerKind = {
  name: 'letter-word',
  claim: 'no-answer',
  make({ gold }) {
    const letter = gold.type === 'choice' ? readLetter(gold.text)?.letter : undefined;
    return letter ? [PHRASES.find((phrase) => phrase.startsWith(letter))] : [];
  },
};
