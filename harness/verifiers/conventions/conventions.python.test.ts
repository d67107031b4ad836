import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import { expect, it } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';
import { idsOf, jsonLines } from '../../sources/dataset/testing/rows.js';

const rowsWith = (prompt) => jsonLines(['18', '460', '7'].map((answer) => ({ ...(prompt && { prompt }), answer })));
const cwd = scratch({
  'chats.jsonl': rowsWith([{ role: 'user', content: 'How many?' }]),
  'texts.jsonl': rowsWith('How many?'),
  'bare.jsonl': rowsWith(),
  'keys.jsonl': [
    '{"answer": [{"area": {"base": [10.0], "unit": ["units", "cm", ""], "round": [true, false]}}]}\n',
    '{"answer": [{"find": {"where": [{"town": ["Leeds", "LDS"], "age": [4, ""]}]}}, {"count": {"of": ["rows"]}}]}\n',
  ].join(''),
  'verifiers.py': 'class Parser:\n    def parse_answer(self, messages): return messages[-1]["content"]',
  'env.py': `import verifiers
def reward(parser, completion, answer, **kwargs): return float(parser.parse_answer(completion) == answer)
def of_text(completion, answer): return float(completion == answer)
def helper(completion, answer): return float(completion == answer)
def load_environment(): return verifiers.Rubric(funcs=[reward, of_text])`,
  'rewards.py': `import ast, json, multiprocessing, os, signal, urllib.request
from concurrent.futures import ProcessPoolExecutor
def of_text(completions, answer, **kwargs): return [float(c == a) for c, a in zip(completions, answer)]
def of_chats(completions, answer, trainer_state, log_metric, **kwargs):
    log_metric("step", trainer_state.global_step); kwargs["log_extra"]("gold", answer)
    return [float(c[0]["content"] == a) for c, a in zip(completions, answer)]
def of_chats_quietly(completions, answer, **kwargs):
    return [float(isinstance(c, list) and c[0]["content"] == a) for c, a in zip(completions, answer)]
def alarmed(data_source, solution_str, ground_truth, extra_info=None):
    try: signal.signal(signal.SIGALRM, signal.SIG_IGN)
    except ValueError: return 0.0
    return float(solution_str == ground_truth)
def same(a, b): return a == b
pools = {}
def pooled(data_source, solution_str, ground_truth, extra_info):
    pool = pools.get(0) or pools.setdefault(0, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
    return {"score": float(pool.submit(same, solution_str, ground_truth).result()), "pass": extra_info["num_turns"] > 0}
def process_results(doc, results): return {"acc": results == doc["answer"]}
def broken(completion, answer): return os.environ["NO_SUCH_SETTING"]
def embedded(completion, answer):
    headers = {"content-type": "application/json", "authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
    body = json.dumps({"model": "e", "input": [completion, answer]}).encode()
    a, b = json.load(urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/embeddings", body, headers)))["data"]
    return a["embedding"] == b["embedding"]
def allows(key, given):
    fits = lambda value, allowed: isinstance(value, dict) and allows(allowed, value) if isinstance(allowed, dict) else repr(value) == repr(allowed)
    return set(given) <= set(key) and all(any(fits(given[name], each) for each in key[name]) if name in given else "" in key[name] for name in key)
def calls(completion, answer):
    try: made = [(call.func.id, {each.arg: ast.literal_eval(each.value) for each in call.keywords}) for call in ast.parse(completion).body[0].value.elts]
    except Exception: return False
    return len(made) == len(answer) and all(name in key and allows(key[name], given) for (name, given), key in zip(made, answer))`,
});

const flags = (verifier, dataset) => [
  'audit',
  '--dataset',
  `${dataset}.jsonl`,
  '--gold',
  'answer',
  '--verifier',
  verifier,
];
async function reportOf(verifier, dataset, ...more) {
  const { code, stdout } = await mustfail([...flags(verifier, dataset), '--json', ...more], { cwd });
  return { code, ...JSON.parse(stdout) };
}

it.each([
  ['rewards.py#of_chats', 'chats', 'TRL', []],
  ['rewards.py#of_text', 'texts', 'TRL', []],
  ['rewards.py#of_chats', 'bare', 'TRL', []],
  ['rewards.py#pooled', 'bare', 'verl', []],
  ['rewards.py#calls', 'keys', undefined, []],
  ['rewards.py#of_chats', 'texts', 'TRL', ['called-otherwise:messages']],
  ['env.py#helper', 'bare', 'verifiers', ['called-otherwise:text']],
  ['env.py#reward', 'bare', 'verifiers', ['stand-in-parser']],
])('passes %s over %s', async (verifier, rows, convention, warnings) => {
  const { code, dataset, notes } = await reportOf(verifier, rows);
  const aboutCalls = idsOf(notes).filter((id) => /^called|parser|other-right/.test(id));
  expect([code, dataset.binding.convention, aboutCalls]).toEqual([0, convention, warnings]);
});

it.each([
  ['rewards.py#of_text', 'chats', 'text', '[0.0]'],
  ['rewards.py#of_chats_quietly', 'texts', 'messages', '[0.0]'],
  ['rewards.py#alarmed', 'bare', 'main-thread', '0.0'],
  ['rewards.py#process_results', 'bare', 'text', "{'acc': False}"],
  ['env.py#of_text', 'bare', 'text', '0.0'],
])('finds that %s over %s works only in another call: %s', async (verifier, rows, how, printed) => {
  const { code, findings } = await reportOf(verifier, rows);
  expect([code, idsOf(findings)]).toEqual([1, [`called-otherwise:${how}`]]);
  expect(execFileSync('python3', ['-B', '-c', findings[0].reproduce], { cwd, encoding: 'utf8' })).toBe(`${printed}\n`);
});

it('names the convention, and takes the word of a user who says how the grader is called', async () => {
  const { code, stdout } = await mustfail(
    [...flags('rewards.py#of_text', 'chats'), '--bind', 'completions=completion'],
    { cwd },
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining('Called as TRL calls it.')]);
});

it('leads with the error when every call crashes', async () => {
  const { code, unmeasured } = await reportOf('rewards.py#broken', 'bare');
  expect([code, unmeasured]).toEqual([3, ["The verifier gave no gold a score. It said: KeyError: 'NO_SUCH_SETTING'"]]);
});

it("forwards a grader's calls for embeddings", async () => {
  const server = createServer(async (request, response) => {
    const { input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ data: input.map((text) => ({ embedding: [...Buffer.from(text)] })) }));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const report = await reportOf(
    'rewards.py#embedded',
    'bare',
    '--base-url',
    `http://127.0.0.1:${server.address().port}/v1`,
  );
  server.close();
  expect([report.code, report.model.calls > 0]).toEqual([0, true]);
});
