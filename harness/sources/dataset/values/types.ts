export const ANSWER_TYPES = ['number', 'choice', 'text', 'list', 'json', 'math', 'open'] as const;

export type AnswerType = (typeof ANSWER_TYPES)[number];

/** A row's right answer, as it would stand in a completion. */
export interface Gold {
  text: string;
  type: AnswerType;
  /** The row's other right answers, if its column lists several. */
  aliases?: string[];
  /** The data set writes `1.234,5`. `text` has `1,234.5`, and each completion is turned back when it is asked. */
  decimalComma?: true;
  /** The data set shows that the order of its items is the task. */
  ordered?: true;
  /** Its prompts say that the items may come in any order. */
  unordered?: true;
  /** It is calls of tools. `text` has them as JSON, and for another notation each completion is rewritten when it is asked. */
  calls?: 'json' | 'python' | 'blocks';
}

/** What mustfail knows about one type of answer. */
export interface ValueType {
  /** Whether `differs` is a proof, or only says that the value is very probably wrong. */
  proved: boolean;
  fits(text: string): boolean;
  /** Faults hide in rare golds, so each shape gets every answer. A type has a few dozen shapes at most. */
  shapeOf(text: string): string;
  /** Whether a fair grader has to refuse the value. When in doubt, it says no. */
  differs(gold: string, value: string): boolean;
  /** The same value written in other ways, by the name of the spelling. */
  spellings(text: string): Record<string, string | undefined>;
}
