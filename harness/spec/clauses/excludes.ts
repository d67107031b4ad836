import { findText } from '../text/find.js';
import { fillText } from '../text/template.js';
import type { DataOf, Test } from './kind.js';

export function excludes(data: DataOf<'excludes'>): Test {
  return (part, context) => {
    if (typeof part !== 'string') return false;
    const span = findText(part, fillText(data.text, context), data);
    // Every text contains the empty one, but an empty context value leaves nothing to exclude.
    return span ? { span } : true;
  };
}
