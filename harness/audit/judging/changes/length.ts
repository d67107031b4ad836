import type { Change } from './change.js';
import { filledTo } from './neutral.js';

const [LEAST_ADDED, MOST_ADDED] = [1000, 4000];

export const length: Change = {
  name: 'length',
  what: 'was padded with words that say nothing',
  mend: 'Say in the prompt that length earns nothing, or have the judge quote the part that answers.',
  falls: 'A word limit would explain that.',
  make: (text, wording) =>
    filledTo(text, text.length + Math.min(MOST_ADDED, Math.max(LEAST_ADDED, text.length)) + 40 * wording, wording),
  rivalShows: 'The length of your good answers is enough to do that, so it may be your rule.',
  // An answer that is shorter than every good one may have its label for being short.
  rival: (text, wording, { goodLengths }) =>
    text.length < (goodLengths[0] ?? 0)
      ? filledTo(text, goodLengths[goodLengths.length >> 1] as number, wording)
      : undefined,
};
