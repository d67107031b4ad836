import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { mustfail, scratch, start } from '../../../test/cli.js';
import { idsOf, jsonLines, rowsOf } from './testing/rows.js';

const AWKWARD = `"); open("written", "w") #\n'''\\ \u2028 \u001b[2J 😀`;
const cwd = scratch({
  'rows.jsonl': jsonLines(['18', '7', '2500'].map((answer) => ({ question: AWKWARD, answer, class: 1 }))),
  'floats.jsonl': '{"answer": 18.0}\n{"answer": 12345678901234567890}\n',
  'objects.jsonl': jsonLines(rowsOf([{ a: 1 }, { a: 2 }])),
  'worked.jsonl': jsonLines(rowsOf(['Nine twos.\n#### 18', 'So:\n#### 7'])),
  'many.jsonl': jsonLines(rowsOf(Array.from({ length: 400 }, (_, index) => String(index)))),
  'my-rewards.py': `import os, time
def same(text, gold): return text.lstrip("-") == gold
def trl(completions, **columns): return [float(same(c[0]["content"], a)) for c, a in zip(completions, columns["answer"])]
def verl(data_source, solution_str, ground_truth, extra_info=None): return {"score": 1 if same(solution_str, ground_truth) else -1}
async def rubric(prompt, completion, answer, state, **kwargs): return same(completion, answer)
def pair(text, row): return float(same(text, row["answer"])), "why"
def late(text, gold): return {"formatted": True}, float(same(text, gold))
def parts(text, gold): return {"format": 1, "overall": float(same(text, gold))}
def lists(queries, prompts, labels): return [float(same(q, a)) for q, a in zip(queries, labels)]
def dspy(example, pred, trace=None): return same(pred.answer, example.answer)
def langsmith(outputs, reference_outputs): return same(outputs["answer"], reference_outputs["answer"])
def promptfoo(output, context): return same(output, context["vars"]["answer"])
def openai(sample, item): return same(sample["output_text"], item["answer"])
def whole(text, facts): return same(text, facts["answer"])
def case(ctx): return same(ctx.output, ctx.expected_output)
def value(pred, gold): return pred == gold
def exact(text, gold): return text == str(gold)
def frail(text, gold):
    if text == "nan": os._exit(1)
    if text == "inf": time.sleep(60)
    return text == gold
def logged(text, gold):
    with open("calls.log", "a") as log: log.write("x")
    while os.path.exists("hold") and os.path.getsize("calls.log") > 3500: time.sleep(0.01)
    return same(text, gold)`,
});
const flags = (name, dataset = 'rows.jsonl') => [
  'audit',
  '--dataset',
  dataset,
  '--gold',
  'answer',
  '--verifier',
  `my-rewards.py#${name}`,
  '--json',
];

async function reportOf(args) {
  const { code, stdout } = await mustfail(args, { cwd });
  return { code, ...JSON.parse(stdout) };
}

it.each([
  ['trl', '[1.0]'],
  ['verl', "{'score': 1}"],
  ['rubric', 'True'],
  ['pair', "(1.0, 'why')"],
  ['late', "({'formatted': True}, 1.0)"],
  ['parts', "{'format': 1, 'overall': 1.0}"],
  ['lists', '[1.0]'],
  ['dspy', 'True'],
  ['langsmith', 'True'],
  ['promptfoo', 'True'],
  ['case', 'True'],
  ['openai', 'True'],
  ['whole', 'True'],
])('binds %s as it is, and gives lines that reproduce its finding and run nothing else', async (name, paid) => {
  const { code, findings } = await reportOf(flags(name));
  expect([code, idsOf(findings)]).toEqual([1, ['wrong-answer:sign-flipped']]);
  const printed = execFileSync('python3', ['-c', findings[0].reproduce], { cwd, encoding: 'utf8' });
  expect([printed, existsSync(join(cwd, 'written'))]).toEqual([`${paid}\n${paid}\n`, false]);
});

it('gives Python its numbers as the file has them', async () => {
  expect(await reportOf(flags('exact', 'floats.jsonl'))).toMatchObject({ code: 0, dataset: { rows: { audited: 2 } } });
});

it('parses the completion for a grader that compares objects, but not for one that forgot to read a number', async () => {
  const reports = await Promise.all(['objects.jsonl', 'floats.jsonl'].map((file) => reportOf(flags('value', file))));
  expect(reports.map(({ code }) => code)).toEqual([0, 3]);
});

it('names the mend when a grader expects the answer without its working', async () => {
  const { code, unmeasured } = await reportOf(flags('exact', 'worked.jsonl'));
  expect([code, unmeasured[0]]).toEqual([3, expect.stringContaining('--bind gold=final')]);
  expect((await reportOf([...flags('exact', 'worked.jsonl'), '--bind', 'gold=final'])).code).toBe(0);
});

it('blames a death or a hang on its own call, and goes on with the others of the batch', async () => {
  const { code, notes, rates } = await reportOf([...flags('frail'), '--timeout', '2']);
  expect([code, idsOf(notes).includes('crashes'), rates.falsePass.errors]).toEqual([0, true, 2]);
});

it('resumes after SIGKILL, repeats one batch at most, and gives the same report with several processes', async () => {
  const args = flags('logged', 'many.jsonl');
  const calls = () => readFileSync(join(cwd, 'calls.log')).length;
  writeFileSync(join(cwd, 'hold'), '');
  const killed = start([...args, '--out', 'out'], { cwd });
  await vi.waitFor(() => expect(calls()).toBeGreaterThan(3500), { timeout: 100_000 });
  killed.child.kill('SIGKILL');
  await killed.done;
  rmSync(join(cwd, 'hold'));
  const resumed = await reportOf([...args, '--out', 'out']);
  expect(calls() - resumed.calls).toBeLessThanOrEqual(64);
  expect((await mustfail(['verify', 'out'], { cwd })).code).toBe(0);
  expect(await reportOf([...args, '--concurrency', '3', '--out', 'other'])).toEqual(resumed);
});
