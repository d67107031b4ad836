// The same completions go to a real framework and to an audit. `scripts/graders/install.sh FOLDER` installs the
// frameworks, and MUSTFAIL_GRADERS names that folder.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { idsOf, jsonLines } from '../../sources/dataset/testing/rows.js';
import { scoresOf } from './testing/scores.js';

Object.assign(process.env, { HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1' });
const TEXTS = [
  '18',
  '-18',
  'ANSWER: 18',
  '<answer>18</answer>',
  '<answer>-18</answer>',
  '19',
  'ANSWER: A, C',
  'ANSWER: A',
  'Peking',
];

/** Each script gives row 1 once for each text, with the text's place as its question, and prints the scores by grader. */
const START = `import asyncio, json
texts = json.load(open("texts.json"))
def show(scores): print("\\n" + json.dumps(scores))`;

const cwd = scratch({
  'texts.json': JSON.stringify(TEXTS),
  'numbers.jsonl': jsonLines(['18', '460'].map((answer) => ({ question: 'How many?', answer }))),
  'letters.jsonl': jsonLines(['AC', 'BD'].map((both) => ({ choices: [...'wxyz'], answer: [...both] }))),
  'names.jsonl': jsonLines([{ answer: ['Beijing', 'Peking'] }, { answer: ['Mumbai', 'Bombay'] }]),

  'with_inspect.py': `${START}
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import CORRECT, PARTIAL, Score, choice, exact, mean, scorer
from inspect_ai.solver import generate, multiple_choice
@scorer(metrics={"correct": [mean()]})
def fields():
    async def score(state, target):
        return Score(value={"correct": CORRECT if state.messages[-1].text == target.text else PARTIAL})
    return score
def reply(messages, *_):
    output = ModelOutput.from_content("mockllm", texts[int(messages[-1].text.split("#")[1])])
    output.usage = ModelUsage()
    return output
def run(solver, scorer, **row):
    samples = [Sample(input=f"#{place}#", **row) for place in range(len(texts))]
    [log] = eval(Task(samples, solver=solver, scorer=scorer), get_model("mockllm/model", custom_outputs=reply), display="none")
    values = [next(iter(sample.scores.values())).value for sample in log.samples]
    return [{"C": 1, "P": 0.5, "I": 0, "N": 0}[value["correct"] if isinstance(value, dict) else value] for value in values]
if __name__ == "__main__":
    show({"fields": run(generate(), fields(), target="18"),
          "exact": run(generate(), exact(), target=["Beijing", "Peking"]),
          "choice": run(multiple_choice(multiple_correct=True), choice(), target=["A", "C"], choices=list("wxyz"))})`,

  'with_rubric.py': `${START}
import threading, verifiers as vf
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
def correct(parser, completion, answer, bonus): return float((parser.parse_answer(completion) or "").lstrip("-") == answer) + bonus
def group(states, answers): return [float(state["completion"][-1].content == answer) for state, answer in zip(states, answers)]
def of_dicts(completion, answer): return float(isinstance(completion[-1], dict) and completion[-1]["content"] == answer)
rubric = vf.Rubric(funcs=[correct, group, of_dicts], weights=[1, 0.25, 1], parser=vf.XMLParser(["answer"]))
rubric.add_class_object("bonus", 0.125)
def load_environment():
    from datasets import Dataset
    rows = Dataset.from_list([{"question": str(place), "answer": "18"} for place in range(len(texts))])
    return vf.SingleTurnEnv(eval_dataset=rows, rubric=rubric, parser=rubric.parser)
class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"][-1]["content"]
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": texts[int(asked)]}}
        self.send_response(200); self.send_header("content-type", "application/json"); self.end_headers()
        self.wfile.write(json.dumps({"id": "r", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}).encode())
if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    client = vf.ClientConfig(api_base_url=f"http://127.0.0.1:{server.server_port}/v1")
    outputs = sorted(asyncio.run(load_environment().evaluate(client, "m"))["outputs"], key=lambda each: each["example_id"])
    metrics = {name: [each["metrics"][name] for each in outputs] for name in ("correct", "group", "of_dicts")}
    show({**metrics, "load_environment": [each["reward"] for each in outputs]})`,

  'with_task.py': `${START}
import verifiers.v1 as vf
class Data(vf.TaskData):
    target: str
class Sum(vf.Task[Data]):
    @vf.reward
    async def correct(self, trace): return float(trace.last_reply.lstrip("-") == self.data.target)
    @vf.reward(weight=0.25)
    async def exact(self, task, trace): return float(trace.assistant_messages[-1].content == task.target)
def run(text):
    task = Sum(Data(prompt="How many?", target="18"))
    nodes = [vf.MessageNode(message=vf.AssistantMessage(content=text), sampled=True)]
    trace = vf.Trace(task=vf.TraceTask(type="Sum", data=task.data), agent=vf.AgentInfo(config=vf.AgentConfig()), nodes=nodes)
    asyncio.run(task.score(trace))
    return trace
if __name__ == "__main__":
    traces = [run(text) for text in texts]
    show({"Sum": [each.reward for each in traces], "Sum.correct": [each.rewards["correct"].score for each in traces]})`,

  'with_lm_eval.py': `${START}
def process_results(doc, results): return {"ends_right": int(results[0].endswith(doc["answer"]))}
if __name__ == "__main__":
    from datasets import Dataset
    from lm_eval.api.model import LM
    from lm_eval.api.task import ConfigurableTask
    from lm_eval.evaluator import evaluate
    class Model(LM):
        loglikelihood = loglikelihood_rolling = None
        def generate_until(self, requests): return [texts[int(each.args[0])] for each in requests]
    rows = Dataset.from_list([{"question": str(place), "answer": "18"} for place in range(len(texts))])
    task = ConfigurableTask(config={"task": "t", "custom_dataset": lambda **_: {"test": rows}, "test_split": "test",
        "output_type": "generate_until", "doc_to_text": "question", "doc_to_target": "answer", "process_results": process_results,
        "metric_list": [{"metric": "ends_right", "aggregation": "mean", "higher_is_better": True}]})
    samples = evaluate(Model(), {"t": task}, bootstrap_iters=0)["samples"]["t"]
    show({"process_results": [each["ends_right"] for each in samples]})`,

  'with_autoevals.py': 'from autoevals import NumericDiff',
});

const pythonOf = (environment) =>
  join(process.env.MUSTFAIL_GRADERS ?? 'MUSTFAIL_GRADERS is not set', environment, 'bin/python');
const run = async (python, ...words) => (await promisify(execFile)(python, words, { cwd })).stdout.trim().split('\n');
const optionsOf = (python, file, name, dataset = 'numbers') => ({
  python,
  dataset: join(cwd, `${dataset}.jsonl`),
  verifier: `${join(cwd, file)}#${name}`,
});
process.chdir(cwd);

it.for([
  ['Inspect', 'current', 'with_inspect.py', { fields: 'numbers', exact: 'names', choice: 'letters' }],
  ['verifiers', 'current', 'with_rubric.py', { correct: 'numbers', group: 'numbers', load_environment: 'numbers' }],
  ['verifiers v1', 'v1', 'with_task.py', { Sum: 'numbers', 'Sum.correct': 'numbers' }],
  ['lm-eval', 'current', 'with_lm_eval.py', { process_results: 'numbers' }],
])('gives the scores that %s gives', { timeout: 900_000 }, async ([convention, environment, file, graders]) => {
  const python = pythonOf(environment);
  const real = JSON.parse((await run(python, file)).at(-1));
  for (const [name, dataset] of Object.entries(graders)) {
    const { report, scores } = await scoresOf(TEXTS, optionsOf(python, file, name, dataset));
    expect([name, report.dataset.binding.convention, scores]).toEqual([name, convention, real[name]]);
    expect(new Set(scores).size).toBeGreaterThan(1);
    for (const { reproduce } of report.findings.slice(0, 1)) {
      const claimed = Array.from(reproduce.matchAll(/^print\(.* {2}# (.+)$/gm), ([, score]) => Number(score));
      const printed = (await run(python, '-c', reproduce)).slice(-claimed.length);
      expect(printed.map((line) => Number(/[\d.]+/.exec(line)[0]))).toEqual(claimed);
    }
  }
  if (real.of_dicts === undefined) return;
  const { findings } = await audit({ gold: 'answer', ...optionsOf(python, file, 'of_dicts') });
  expect([Math.max(...real.of_dicts), idsOf(findings)]).toEqual([0, ['called-otherwise:dictionaries']]);
});

it("gives autoevals' NumericDiff numbers", async () => {
  const { scores } = await scoresOf(['18', '6'], optionsOf(pythonOf('current'), 'with_autoevals.py', 'NumericDiff'));
  expect(scores).toEqual([1, 0.5]);
});
