import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';
import { createGate, defineSpec } from '../../index.js';
import { ask, jsonSpec } from '../testing/ask.js';
import { describeContract } from '../testing/contract.js';
import { pythonVerifier } from './verifier.js';

const cwd = scratch({
  'contract.py': `import time
def check(text, context):
    if text == "crash": raise OSError(__file__)
    if text == "hang": time.sleep(60)
    return "maybe" if text == "babble" else text == context["wanted"]`,
  'check.py': `import asyncio, os, signal, sys, binding
from dataclasses import dataclass
print('{"type": "broken"}')
def noisy(text, context):
    print('{"job": 1, "value": false}', end=""); os.write(1, b"\\xff"); sys.stdin.read()
    signal.alarm(0); signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if text == "exit": sys.exit(0)
    if text == "die": os._exit(7)
    return binding.ANSWER
async def later(text, context):
    await asyncio.sleep(0)
    return {"verdict": "fail", "reason": text}
def exact(artifact, context): return artifact["id"] == 2**64 + 1 and context["id"] == 2**64 + 1
def score(text, context): return float(text)
@dataclass
class Result:
    score: float
class Checker:
    def __call__(self, text, context): return Result(0.5)
    def pair(self, text, context): return False, "why"
checker = Checker()
def asserts(text, context): assert text == "a", "not a"
def mentions(text, context): return float("ORD-1" in text)`,
  'binding.py': 'ANSWER = True',
  'broken.py': 'def load():\n    import no_such_package\nload()',
  'pack/__init__.py': '',
  'pack/shared.py': 'ANSWER = "review"',
  'pack/inner.py': 'from .shared import ANSWER\ndef check(text, context): return ANSWER',
  'spec.yaml': 'id: note\nclauses:\n  - { id: order, contains: ORD-1 }\nexamples:\n  - artifact: See ORD-1 today.\n',
});
const opened = [];
afterAll(() => Promise.all(opened.map((verifier) => verifier.close())));

function open(reference, options) {
  opened.push(pythonVerifier(reference, { cwd, ...options }));
  return opened.at(-1);
}

describeContract({ python: async () => ({ target: join(cwd, 'contract.py') }) }, cwd);

it('runs on the main thread, and survives prints, reads, exits and its own death', async () => {
  const verifier = open('check.py#noisy');
  const results = [];
  for (const text of ['a', 'exit', 'die', 'a']) results.push(await ask(verifier, text));
  expect(results).toEqual([
    { verdict: 'pass' },
    { verdict: 'error', reason: 'SystemExit: 0' },
    { verdict: 'error', reason: 'The process for check.py exited with code 7.' },
    { verdict: 'pass' },
  ]);
});

it.each([
  ['check.py#later', {}, 'é', { verdict: 'fail', reason: 'é' }],
  ['check.py#score', {}, '0.7', { verdict: 'error', score: 0.7, reason: expect.stringContaining('--pass-at') }],
  ['check.py#score', { passAt: 0.7 }, '0.7', { verdict: 'pass' }],
  ['check.py#score', { passAt: 0 }, 'nan', { verdict: 'error' }],
  ['check.py#Checker', { passAt: 0.6 }, 'a', { verdict: 'fail', reason: 'It scored 0.5.' }],
  ['check.py#checker.pair', {}, 'a', { verdict: 'fail' }],
  ['check.py#asserts', { verdict: 'throws' }, 'b', { verdict: 'fail', reason: 'AssertionError: not a' }],
  ['check.py#asserts', {}, 'a', { verdict: 'error', reason: 'It returned None.' }],
  ['pack/inner.py', {}, 'a', { verdict: 'review' }],
])('reads what %s gives with %j', async (reference, options, text, expected) => {
  expect(await ask(open(reference, options), text)).toMatchObject(expected);
});

it('passes long integers as they were written', async () => {
  const options = { spec: jsonSpec, context: { id: 2n ** 64n + 1n } };
  expect(await ask(open('check.py#exact'), '{"id": 18446744073709551617}', options)).toEqual({ verdict: 'pass' });
});

it.each([
  [
    'broken.py',
    {},
    /broken.py did not load in Python 3\.\d+\.\d+ \(.*python.*\):\n.*line 2, in load.*No module named 'no_such_package'$/s,
  ],
  ['check.py#scor', {}, /Unknown name "scor". Did you mean "score"/],
  ['check.py', {}, /defines noisy, later.*Name the verifier/],
  ['binding.py#ANSWER', {}, /is a bool, which cannot be called/],
  ['check.py#score', { python: 'no-such-python' }, /did not load in no-such-python.*--python/],
])('says why %s does not load', (reference, options, message) =>
  expect(open(reference, options).ready()).rejects.toThrow(message),
);

it('serves a gate, and an audit against a spec', async () => {
  const spec = defineSpec({
    id: 'note',
    clauses: [{ id: 'order', contains: 'ORD-1' }],
    examples: [{ artifact: 'See ORD-1 today.' }],
  });
  const gate = createGate({ spec, verifier: open('check.py#mentions', { passAt: 1 }) });
  const receipts = [await gate.verify('About ORD-1.', {}), await gate.verify('About nothing.', {})];
  expect(receipts.map(({ verdict }) => verdict)).toEqual(['pass', 'fail']);

  const flags = ['audit', '--verifier', 'check.py#mentions', '--spec', 'spec.yaml'];
  const [without, withMark] = [await mustfail(flags, { cwd }), await mustfail([...flags, '--pass-at', '1'], { cwd })];
  expect([without.code, withMark.code]).toEqual([3, 0]);
  expect(without.stdout).toContain('--pass-at');
});
