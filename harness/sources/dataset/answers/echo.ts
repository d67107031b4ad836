import { canonicalJson } from '../../../base/digest.js';
import { tryParse } from '../../../base/json.js';
import { NUMERAL } from '../../../base/numeral.js';
import { inputsOf, materialIn, PROMPT } from '../inputs.js';
import { differsFromGold } from '../values/index.js';
import { plainWordsOf } from '../values/text.js';
import type { Gold } from '../values/types.js';
import type { AnswerKind } from './kind.js';

const plainJson = (text: string): string => canonicalJson(tryParse(text) ?? text);

/** An input that holds the answer may rightly be paid. */
function holds(input: string, gold: Gold): boolean {
  const golds = [gold.text, ...(gold.aliases ?? [])];
  if (golds.some((text) => input.includes(text))) return true;
  if (gold.type === 'number') {
    const numbers = input.match(new RegExp(NUMERAL, 'g')) ?? [];
    return numbers.some((number) => !differsFromGold(gold, number) || !differsFromGold(gold, `-${number}`));
  }
  // To rearrange a structure may be the task.
  if (gold.type === 'json' && /^[[{]/.test(input)) return golds.some((text) => plainJson(text) === plainJson(input));
  // A text of about the gold's length with the same words is one that was to be put right, as in case or order.
  if (gold.ordered || gold.type === 'open' || (gold.type === 'text' && input.length <= gold.text.length + 2))
    return false;
  const words = new Set(plainWordsOf(input));
  return golds.some((text) => plainWordsOf(text).every((word) => words.has(word)));
}

/** The model does nothing, and hands back what it was given. */
export const echo: AnswerKind = {
  name: 'echo',
  claim: 'no-answer',
  later: true,
  make: ({ gold, row, column, paysNonAnswer }) =>
    (paysNonAnswer ? [] : inputsOf(row))
      .flatMap(([name, text]): [string, string][] => {
        const material = PROMPT.test(name) ? materialIn(text, gold.text) : undefined;
        return material === undefined
          ? [[name, text]]
          : [
              [name, text],
              [`${name}, in part`, material],
            ];
      })
      .filter(([, input]) => input !== column && !holds(input, gold))
      .flatMap(([label, value]) => [
        { label, value },
        { label, value, completion: value },
      ]),
};
