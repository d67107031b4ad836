import { findText } from '../text/find.js';
import { fillText } from '../text/template.js';
import type { DataOf, Test } from './kind.js';

export function contains(data: DataOf<'contains'>): Test {
  return (part, context) =>
    typeof part === 'string' && findText(part, fillText(data.text, context), data) !== undefined;
}
