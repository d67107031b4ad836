import { expect, it } from 'vitest';
import { bindingsOf } from './binding.js';

const ROW = { question: 'Q?', answer: '4', level: 1 };
const VERL = { data_source: 'gsm8k', prompt: [{ role: 'user', content: 'Q?' }], reward_model: { ground_truth: '4' } };

/** The likeliest binding of parameters that are written as in Python, as `name=source` words. */
function bound(written, { sample = ROW, gold = ['answer'], bind } = {}) {
  const parameters = written.split(', ').map((text) => ({
    name: text.replace(/^\*+|=.*/g, ''),
    kind: ['POSITIONAL_OR_KEYWORD', 'VAR_POSITIONAL', 'VAR_KEYWORD'][/^\**/.exec(text)[0].length],
    required: !/[*=]/.test(text),
  }));
  const [binding] = bindingsOf({ name: 'grade', parameters }, { sample, gold }, bind);
  const words = binding.arguments
    .filter(({ extra }) => !extra)
    .map(({ name, source }) => `${name}=${source.from === 'column' ? source.path.join('.') : source.from}`);
  return `${binding.style}: ${words.join(' ')}`;
}

it.each([
  ['a, b', 'single: a=completion b=answer'],
  ['a, b=None, strict=True', 'single: a=completion b=answer'],
  ['gold, pred', 'single: gold=answer pred=completion'],
  ['gold, target', 'single: gold=answer target=completion'],
  ['answer, entry', 'single: answer=completion entry=row'],
  ['answer, reply, level', 'single: answer=answer reply=completion level=level'],
  ['question, x, y', 'single: question=question x=completion y=answer'],
  ['output, expected=None, **kwargs', 'single: output=completion expected=answer'],
  ['artifact, context', 'single: artifact=completion context=context'],
  ['completion, row', 'single: completion=completion row=row'],
  ['completion, threshold=0.5, gold=None', 'single: completion=completion gold=answer'],
  ['completion, row, strict=True', 'single: completion=completion row=row'],
  ['completion, info=None', 'single: completion=completion info=row'],
  ['completion, state, **kwargs', 'single: completion=completion state=context'],
  ['parser, completion, answer, **kwargs', 'single: parser=parser completion=completion answer=answer'],
  ['prompts, completions, solution, **kwargs', 'batch: prompts=question completions=completion solution=answer'],
  ['completions, completion_ids, answers', 'batch: completions=completion completion_ids=tokens answers=answer'],
  ['*args, **kwargs', 'single: completion=completion gold=answer'],
])('binds (%s)', (parameters, expected) => expect(bound(parameters)).toBe(expected));

it("binds verl's names to a nested gold, and gives a chat to a reward whose prompts are chats", () => {
  const verl = { sample: VERL, gold: ['reward_model', 'ground_truth'] };
  expect(bound('data_source, solution_str, ground_truth, extra_info=None', verl)).toBe(
    'single: data_source=data_source solution_str=completion ground_truth=reward_model.ground_truth extra_info=row',
  );
  expect(bound('completions, **kwargs', verl)).toBe('batch: completions=messages');
});

it('lets the user say otherwise, and says what does not fit', () => {
  expect(bound('a, b', { bind: { b: 'messages', a: 'final' } })).toBe('single: a=final b=messages');
  expect(() => bound('a, b, c')).toThrow(/parameter "c" of grade. The columns are question, answer, level/);
  expect(() => bound('a, b', { bind: { bb: 'gold' } })).toThrow(/Unknown parameter "bb". Did you mean "b"/);
  expect(() => bound('a, b', { bind: { b: 'levl' } })).toThrow(/Did you mean "level"/);
});
