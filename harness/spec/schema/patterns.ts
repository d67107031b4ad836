import { MustfailError, messageOf } from '../../base/error.js';
import { compilePattern, type Pattern } from '../pattern.js';

const REMEMBERED = 1000;

/** Remembers its answers: a guarded match is costly, and controls differ from their example in one place only. */
export function patternTest(source: string, pointer: string): (text: string) => boolean {
  const pattern = compiled(source, pointer);
  const answers = new Map<string, boolean>();
  return (text) => {
    const answer = answers.get(text) ?? pattern.test(text);
    if (answers.size >= REMEMBERED) answers.clear();
    if (text.length <= REMEMBERED) answers.set(text, answer);
    return answer;
  };
}

function compiled(source: string, pointer: string): Pattern {
  try {
    return compilePattern(source);
  } catch (cause) {
    throw new MustfailError('input', `${pointer}: ${messageOf(cause)}`, { cause });
  }
}
