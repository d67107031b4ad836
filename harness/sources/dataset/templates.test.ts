import { expect, it } from 'vitest';
import { furtherTemplates } from './templates.js';

it.each([
  ['re.search(r"答えは「(.+?)」", text)', '答えは「{{answer}}」'],
  [String.raw`re.search(r"答案[是为]?[:：]\s*(.+?)[。\s]*$", text)`, '答案:{{answer}}'],
  [
    String.raw`re.search(r'(?i)\b(my|our) (?:pick|choice) is\s+\*\*(?P<x>[A-D])\*\*', text)`,
    'my pick is **{{answer}}**',
  ],
  [
    `START = "<go>"\nEND = '<stop>'\nre.compile(rf"^[\\s]{{0,}}{START}.+?{END}"\\\n  rf".*?=(.+?)!$")`,
    '<go>Let me work through this.<stop>={{answer}}!',
  ],
  [String.raw`const found = /\[result\](\d+)\[\/result\]/.exec(text);`, '[result]{{answer}}[/result]'],
  ['text.split("=>")[-1]', '=> {{answer}}'],
  ['json.loads(text)["verdict"]', '{"verdict": "{{answer}}"}'],
])('reads a template from %s', (source, template) => expect(furtherTemplates(source)).toContain(template));

it('passes over a pattern that is too long to be one', () => {
  expect(furtherTemplates(`r"${'(.'.repeat(140)}" `.repeat(700))).toEqual(furtherTemplates(''));
});

it('reads a plain literal only where it is used as a pattern', () => {
  const source =
    'PASSWORD = "xK9(a|b)hunter2"\nMARK = "Result> (.*)"\nre.search(MARK, text)\nre.match("Said> (.+)", text)';
  expect(furtherTemplates(source)).toEqual(expect.arrayContaining(['Result> {{answer}}', 'Said> {{answer}}']));
  expect(furtherTemplates(source).join()).not.toContain('hunter2');
});
