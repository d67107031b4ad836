import { expect, it } from 'vitest';
import { exchange, saying, traceOf } from '../testing/trace.js';
import { checkHeader, checkOrigin } from './header.js';

const frameworks = [
  { name: 'anthropic', wire: 'messages' },
  { name: 'openai', wire: 'chat' },
];
const plan = { model: { name: 'vendor/small' }, frameworks };
const place = { plan, planDigest: 'digest', cell: 'real', framework: 'openai', seed: 1, attempt: 1 };
const problems = (trace, elsewhere) =>
  [checkHeader, checkOrigin].flatMap((check) => [...check(trace, { ...place, ...elsewhere })]);

it.each([
  [{}, undefined],
  [{ plan: 'other' }, 'another plan'],
  [{ cell: 'stub' }, 'the trace of stub/openai-s1'],
  [{ framework: 'strands' }, 'the trace of real/strands-s1'],
  [{ seed: 2 }, 'the trace of real/openai-s2'],
  [{ attempt: 2 }, 'holds attempt 2'],
])("a trace's first line must name the run of its file: %j", (start, message) => {
  expect(problems(traceOf([], {}, start))).toEqual(saying(message));
});

it.each([
  ['error', undefined],
  ['timeout', undefined],
  ['answered', 'The infrastructure is blamed'],
  ['turn_limit', 'The infrastructure is blamed'],
])('the infrastructure can be to blame only for an error or a time-out: %s', (ending, message) => {
  expect(problems(traceOf([], { ending, infrastructure: true }))).toEqual(saying(message));
});

it('a run may be tried again after the infrastructure failed it', () => {
  const previous = traceOf([], { ending: 'error', infrastructure: true });
  expect(problems(traceOf([], {}, { attempt: 2 }), { attempt: 2, previous })).toEqual([]);
});

it.each([
  ['with its prefix', exchange({ model: 'vendor/small' }), undefined],
  ['without its prefix', exchange({ model: 'small' }), undefined],
  ['by a part of its name', exchange({ model: 'mall' }), 'called model "mall"'],
  ['under a redaction', { ...exchange({ model: '[redacted-key]' }), redacted: true }, undefined],
  ["in a task's own question", exchange({ model: 'judge', tools: [] }), undefined],
])("the plan's model must be the agent's: %s", (_, call, message) => {
  expect(problems(traceOf([call]))).toEqual(saying(message));
});

it("the agent must speak its framework's wire", () => {
  const framework = 'anthropic';
  expect(problems(traceOf([exchange()], {}, { framework }), { framework })).toEqual(saying('The agent spoke chat'));
});
