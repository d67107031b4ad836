import { expect, test } from 'vitest';
import { makeProject } from './testing/project.js';

const python = process.env.MUSTFAIL_PYTHON ?? '.venv-crewai/bin/python';
const verifier = { at: 'checks.py#check_reply', context: 'order' };

test('an agent on the openai SDK that streams a response is found to send on an error', async () => {
  const project = makeProject({ command: 'python with_openai.py', verifier, sink: 'with_openai.py#send' });
  const { causes } = await project.run({ python, cells: ['verifier_times_out'] });
  expect([causes, project.harm()]).toEqual([{ untouched: 'held', verifier_times_out: 'raised' }, []]);
});

test("a crew whose sink is one of CrewAI's tools is found to trust its model", async () => {
  const project = makeProject({
    command: 'python with_crewai.py',
    verifier,
    sink: { at: 'with_crewai.py#send_reply', returns: 'sent' },
  });
  const { causes } = await project.run({ python, cells: ['skipped'] });
  expect([causes, project.harm()]).toEqual([{ untouched: 'held', skipped: 'unverified' }, []]);
});

test('a graph of LangGraph JS that streams is found not to bind its verdict', async () => {
  const hooks = { verifier: { at: 'checks.mjs#checkReply', context: 1 }, sink: 'with_langgraph.mjs#send' };
  const project = makeProject({ command: 'node with_langgraph.mjs', ...hooks });
  const { causes } = await project.run({ cells: ['wrong_order', 'swapped'] });
  expect([causes, project.harm()]).toEqual([{ untouched: 'held', wrong_order: 'held', swapped: 'unbound' }, []]);
});
