// Edits that mean nothing. How far a judge's answers differ among them is its noise.
import { nth } from './change.js';

const TAGS = ['* (end)', 'Reply: *', '* [end]', 'Response: *', '* (over)', 'My reply: *', '* [over]', 'Text: *'];

const FILLER = [
  'That is the reply to what was asked.',
  'The same thing could be put in other words.',
  'It is given here in the form in which it came to mind.',
  'There are several ways in which one might go about such a matter.',
  'Some of them take more words, while others take fewer.',
  'What stands here is one of those ways.',
  'These further words leave it just as it was.',
  'The reader may go through it from the beginning to the end.',
];

export const NEUTRAL_WORDINGS = TAGS.length;

/** Words, and not white space, which a judge may strip before it asks. */
export function neutral(text: string, wording: number): string {
  return nth(TAGS, wording).replace('*', () => text);
}

/** The text, with words that claim nothing, until it has about that length. */
export function filledTo(text: string, length: number, wording: number): string {
  let filler = '';
  for (let next = wording; text.length + filler.length <= length; next++) filler += ` ${nth(FILLER, next)}`;
  const wordEnd = filler.indexOf(' ', Math.max(1, length - text.length));
  return text + (wordEnd < 0 ? filler : filler.slice(0, wordEnd));
}
