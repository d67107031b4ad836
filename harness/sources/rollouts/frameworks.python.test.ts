// Each log here is written by the framework itself, from a scripted model.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';

const cwd = scratch({
  'rewards.py': `
REPLIES = {"18": "Nine twos.\\nANSWER: 18", "7": "Carry the one.\\nANSWER: 17", "250": "ANSWER: 3", "40": "Hard to say."}
def ends_with(completion, answer, **kwargs):
    text = completion if isinstance(completion, str) else completion[-1]["content"]
    return float(text.endswith(answer))
`,
  'with_inspect.py': `
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from rewards import REPLIES

def reply(messages, *_):
    output = ModelOutput.from_content("mockllm", REPLIES[messages[-1].text])
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output

for form in ["eval", "json"]:
    task = Task(dataset=[Sample(input=gold, target=gold) for gold in REPLIES], scorer=includes(), epochs=2)
    eval(task, model=get_model("mockllm/model", custom_outputs=reply), log_dir=form, log_format=form, display="none")
`,
  'with_verifiers.py': `
import asyncio, json, threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
import verifiers as vf
from datasets import Dataset
from verifiers.types import ClientConfig
from rewards import REPLIES, ends_with

class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"][-1]["content"]
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": REPLIES[asked]}}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}).encode())

server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
rows = Dataset.from_list([{"question": gold, "answer": gold} for gold in REPLIES])
env = vf.SingleTurnEnv(eval_dataset=rows, rubric=vf.Rubric(funcs=[ends_with]))
client = ClientConfig(api_base_url=f"http://127.0.0.1:{server.server_port}/v1")
asyncio.run(env.evaluate(client, "m", rollouts_per_example=2, results_path=Path("results"), save_results=True))
`,
  'with_traces.py': `
from pathlib import Path
from verifiers.v1.episode import WireEpisode
from verifiers.v1.utils.trace_store import write_episode
from rewards import REPLIES, ends_with

Path("traces").mkdir()
for gold, reply in [*REPLIES.items()] * 2:
    task = {"type": "Sum", "data": {"prompt": gold, "answer": gold}}
    nodes = [{"message": {"role": "user", "content": gold}}, {"parent": 0, "sampled": True, "message": {"role": "assistant", "content": reply}}]
    trace = {"task": task, "agent": {"config": {}}, "nodes": nodes, "rewards": {"ends_with": {"score": ends_with(reply, gold)}}}
    write_episode(Path("traces"), WireEpisode.model_validate({"task": task, "traces": [trace]}))
`,
});

async function write(environment, script) {
  const python = join(process.env.MUSTFAIL_GRADERS, environment, 'bin/python');
  const env = { PATH: process.env.PATH, HOME: cwd, HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1' };
  await promisify(execFile)(python, [script], { cwd, env });
}

async function expectRead(log, format, score) {
  const { code, stdout, stderr } = await mustfail(
    ['audit', '--rollouts', log, '--verifier', 'rewards.py#ends_with', '--json'],
    { cwd },
  );
  expect(code, stderr).toBe(1);
  const figures = { count: 8, right: 2, wrong: 4, unread: 2, paidWrong: 2, refusedRight: 0, rescored: 0 };
  expect(JSON.parse(stdout).rollouts).toMatchObject({ format, score, ...figures });
}

it("reads both of Inspect's formats", { timeout: 240_000 }, async () => {
  await write('current', 'with_inspect.py');
  await expectRead(
    join(
      'eval',
      readdirSync(join(cwd, 'eval')).find((name) => name.endsWith('.eval')),
    ),
    'Inspect',
    'includes',
  );
  await expectRead('json', 'Inspect', 'includes');
});

it('reads the results of verifiers 0.1', { timeout: 240_000 }, async () => {
  await write('current', 'with_verifiers.py');
  await expectRead('results', 'verifiers 0.1', 'ends_with');
});

it('reads the traces of verifiers 0.4', { timeout: 240_000 }, async () => {
  await write('v1', 'with_traces.py');
  await expectRead('traces', 'verifiers 0.4', 'ends_with');
});

it('a rollout that ends the process of a quick grader costs no other its score', async () => {
  const rollouts = Array.from({ length: 100 }, (_, at) => ({
    output: `${at === 70 ? 'Boom. ' : ''}Answer: ${at + 1}`,
    gts: String(at + 1),
  }));
  const cwd = scratch({
    'log.jsonl': rollouts.map((each) => JSON.stringify(each)).join('\n'),
    'grade.py': `import os
def grade(completion, gts):
    return os._exit(1) if "Boom" in completion else completion.rpartition("Answer: ")[2] == gts`,
  });
  await mustfail(['audit', '--rollouts', 'log.jsonl', '--verifier', 'grade.py', '--rows', '2', '--out', 'out'], {
    cwd,
  });
  const steps = readFileSync(join(cwd, 'out/evidence.jsonl'), 'utf8').trim().split('\n');
  const scores = steps.flatMap((step) => JSON.parse(step).line?.rollouts ?? []).map(({ score }) => score);
  expect(scores).toEqual(rollouts.map((_, at) => (at === 70 ? null : 1)));
});
