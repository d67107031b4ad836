import { MustfailError, messageOf } from '../../base/error.js';
import { compilePattern } from '../pattern.js';

export function patternTest(source: string, pointer: string): (text: string) => boolean {
  try {
    return compilePattern(source).test;
  } catch (cause) {
    throw new MustfailError('input', `${pointer}: ${messageOf(cause)}`, { cause });
  }
}
