import { compilePattern, type Pattern } from '../pattern.js';
import { fillPattern } from '../text/template.js';
import type { DataOf, Test } from './kind.js';

export function matches(data: DataOf<'matches'>): Test {
  let last: { source: string; pattern: Pattern } | undefined;
  return (part, context) => {
    const source = fillPattern(data.pattern, context);
    if (last?.source !== source) last = { source, pattern: compilePattern(source, data.case === 'any' ? 'i' : '') };
    return typeof part === 'string' && last.pattern.test(part);
  };
}
