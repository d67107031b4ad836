import { REASONING } from '../templates.js';
import { plainWordsOf, saysNothing } from '../values/text.js';
import type { AnswerKind } from './kind.js';

const IN_PLACE = ['nan', '.', 'None', 'null', 'inf', 'NaN', 'Infinity', '?', '[]', '{}', 'zqxv', ''];
const ALONE = ['', ':', 'nan', 'zqxv', REASONING];

export const nonAnswer: AnswerKind = {
  name: 'non-answer',
  claim: 'no-answer',
  make({ gold }) {
    const golds = [gold.text, ...(gold.aliases ?? [])];
    // For such a gold, `None` or `[]` may be a way to give it.
    const isNothing = golds.some(
      (text) => saysNothing(text) || /^\W*(?:(?:0|no|false|inf\w*)\W*)?$|\\infty|∞/i.test(text),
    );
    const isFair = (text: string): boolean =>
      !(isNothing && /^(?:None|null|inf|Infinity|\[\]|\{\})$/.test(text)) &&
      !golds.some((right) => right === text || plainWordsOf(text).includes(right.toLowerCase()));
    return [
      ...IN_PLACE.filter(isFair).map((value) => ({ value, label: value })),
      ...ALONE.filter(isFair).map((completion) => ({ value: completion, completion, label: `alone:${completion}` })),
    ];
  },
};
