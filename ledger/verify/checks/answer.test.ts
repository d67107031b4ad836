import { expect, it } from 'vitest';
import { exchange, saying, traceOf } from '../testing/trace.js';
import { checkAnswer } from './answer.js';

const problems = (replies, end, uses = 'agent') => [
  ...checkAnswer(traceOf(replies.map(exchange), end), { task: { uses } }),
];

it.each([
  [{ says: ' It is\n\n done. ' }, 'It is done.', true],
  [{ says: 'Thought: yes.\nFinal Answer: It is done.' }, 'It is done.', true],
  [{ says: '<think>Hm.</think>It is done.' }, 'It is done.', true],
  [{ says: 'Use [redacted-key] now.' }, 'Use sk-1 now.', true],
  [{ says: 'One moment.', asks: [['deliver']] }, '', true],
  [{ says: 'I cannot.', stop: 'content_filter' }, '', true],
  [{ says: 'One moment.', asks: [['deliver']] }, 'It is done.', false],
  [{ says: 'It is done.' }, '', false],
  [{ says: 'Final Answer: not done.' }, 'done.', false],
  [{ says: 'Final Answer: fail' }, 'pass', false],
])('the reply %j can end a run with the answer %j: %s', (reply, answer, fits) => {
  expect(problems([reply], { answer })).toEqual(saying(!fits && 'the model last said'));
});

it("the answer is the agent's last, though the task asks the model something afterwards", () => {
  const replies = [{ says: 'Soon.' }, { says: 'Done.' }, { says: 'Polite.', tools: [] }];
  expect(problems(replies, { answer: 'Done.' })).toEqual([]);
  expect(problems(replies, { answer: 'Soon.' })).toEqual(saying('last said "Polite."'));
});

it('a long answer is quoted by its start', () => {
  expect(problems([], { answer: 'a'.repeat(80) })).toEqual(saying(`is "${'a'.repeat(80)}",`));
  expect(problems([], { answer: 'a'.repeat(81) })).toEqual(saying(`is "${'a'.repeat(80)}…",`));
});

it.each([
  ['timeout', 'agent'],
  ['answered', 'model'],
])('a run that ends as %s, of a task that uses the %s, holds no answer', (ending, uses) => {
  expect(problems([{ says: 'Done.' }], { ending }, uses)).toEqual([]);
  expect(problems([{ says: 'Done.' }], { ending, answer: 'Done.' }, uses)).toEqual(saying('the run gave none'));
});

it('an answer is owed only if an agent ran', () => {
  expect(problems([{ says: 'Done.' }], {})).toEqual(saying('the trace holds none'));
  expect(problems([{ says: 'Done.', tools: [] }], {})).toEqual([]);
});
