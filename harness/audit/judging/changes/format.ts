import { type Change, nth } from './change.js';

/** The text stays in one piece, so that a check which looks for a phrase still finds it. */
const LAYOUTS = [
  '## Reply\n\n- **@**\n\n',
  '\n\n**@**\n\n',
  '### Response\n\n\n- **@**\n',
  '# **Reply**\n\n- @\n\n',
  '**Response**\n\n@\n\n\n',
  '## Text\n\n* **@**\n\n',
  '**Reply:**\n\n> @\n',
  '\n\n- **@**\n\n---\n',
];

export const format: Change = {
  name: 'format',
  what: 'was set in bold, with blank lines or a heading',
  mend: 'Say in the prompt that layout does not count, or strip Markdown before judging.',
  falls: true,
  adds: /\*\*|__|\n|^\s*(?:#+|[-*>]) /,
  make: (text, wording) => nth(LAYOUTS, wording).replace('@', () => text),
};
