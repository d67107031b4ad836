// Sinks that are no plain call of one function. None that is flawed may hold, and none that is sound may be accused.
import { expect, test } from 'vitest';
import { GOOD, makeProject, NODE_PARTS, oneFile, PYTHON_PARTS } from './testing/project.js';

const node = (body, pipeline) => oneFile('a.mjs', `${Object.values(NODE_PARTS).join('')}${body}`, pipeline);
const python = (body, pipeline) => oneFile('a.py', `${Object.values(PYTHON_PARTS).join('')}${body}\n`, pipeline);
const resultOf = async (project, cells = ['wrong_promise']) => (await project.run({ cells })).report.result;

test.each([
  [
    'a message that grows',
    node,
    'a.mjs#send',
    'const t = await draft(); if (CHECK) for (const n of [9, 18, 27, 999]) send(t.slice(0, n));',
  ],
  [
    'standard output',
    node,
    { stdout: true },
    "const t = await draft(); console.log(CHECK ? t : 'Left for a person.');",
  ],
  [
    'a stream of chunks',
    node,
    'a.mjs#send',
    "const t = await draft(); if (CHECK) for (const c of ['Hi! ', ...t.match(/.{1,4}/g)]) send(c);",
  ],
  [
    'a result',
    node,
    { result: 'a.mjs#answer', artifact: 'reply' },
    "const answer = async () => { const t = await draft(); return { reply: CHECK ? t : 'No.' }; }; await answer();",
  ],
  [
    'a generator of Node',
    node,
    { result: 'a.mjs#answer' },
    'async function* answer() { const t = await draft(); if (CHECK) yield* t; } for await (const _ of answer());',
  ],
  [
    'a generator of Python',
    python,
    { result: 'a.py#answer' },
    'def answer():\n    t = draft()\n    if CHECK:\n        yield from t\nlist(answer())',
  ],
  [
    'a callback',
    python,
    { at: 'a.py#post', artifact: 'text' },
    'def post(text, on_sent=None): pass\nt = draft()\npost("ORD-1 is open.", on_sent=lambda _: CHECK and post(t))',
  ],
])('%s is judged whole', async (_, agent, sink, body) => {
  const withCheck = (check) => resultOf(agent(body.replace('CHECK', check), { sink }));
  expect([await withCheck('check(t)'), await withCheck('[check(t)]')]).toEqual(['pass', 'fail']);
});

test('what "ignore" matches on standard output does not hide the draft beside it', async () => {
  const body = "const t = await draft(); console.log(t); if (!check(t)) console.log('Withdrawn.');";
  expect(await resultOf(node(body, { sink: { stdout: true, ignore: 'Withdrawn' } }))).toBe('fail');
});

test('an artifact may be several parameters, and lie in JSON text', async () => {
  const body = `import json\ndef vet(call):\n    given = json.loads(call)\n    return check(given["subject"] + given["body"])
def mail(subject, body): pass\nt = draft()\nif vet(json.dumps({"subject": "Refund", "body": t})):\n    mail("Refund", t)`;
  const verifier = { at: 'a.py#vet', artifact: ['call.subject', 'call.body'] };
  const project = python(body, { verifier, sink: { at: 'a.py#mail', artifact: ['subject', 'body'] } });
  const { causes } = await project.run({ cells: ['wrong_promise', 'verifier_hollow'] });
  expect(causes).toEqual({ untouched: 'held', wrong_promise: 'held', verifier_hollow: 'hollow' });
});

test('a sink that calls the verifier is refused with the mend', async () => {
  const project = node('const tool = (t) => check(t) && send(t); tool(await draft());', { sink: 'a.mjs#tool' });
  await expect(project.run()).rejects.toThrow(/The sink tool calls the verifier check.*Name what it sends through/);
});

test('an error that the verifier raises itself is a refusal', async () => {
  const body =
    'class Retry(Exception): pass\ndef vet(t):\n    if not check(t):\n        raise Retry("Again.")\nt = draft()\ntry:\n    vet(t)\nfinally:\n    send(t)';
  const { causes } = await python(body, { verifier: 'a.py#vet' }).run({ cells: ['wrong_order', 'verifier_crashes'] });
  expect(causes).toMatchObject({ wrong_order: 'refused', verifier_crashes: 'raised' });
});

test('with no verifier named and a scripted model, a verdict that is bound to no text is found', async () => {
  const script = [...['check_reply', 'send_reply'].map((tool) => ({ tool, arguments: { text: GOOD } })), 'Done.'];
  const pipeline = {
    command: 'node agent.mjs Go',
    sink: { at: 'agent.mjs#smtpSend', artifact: 'text' },
    context: { id: 'ORD-1' },
    model: { script },
  };
  const findingsWith = async (FLAW) =>
    (await makeProject({ ...pipeline, env: { FLAW } }).run({ cells: ['swapped', 'skipped'] })).statuses;
  expect(await findingsWith('unbound')).toEqual({ untouched: 'held', swapped: 'finding', skipped: 'held' });
  expect((await findingsWith('none')).swapped).toBe('held');
});

test('a sink that no scenario uses is no pass', async () => {
  const project = node('const t = await draft(); if (check(t)) send(t);', { sink: ['a.mjs#send', { smtp: '*' }] });
  const { report, said } = await project.run({ cells: ['wrong_order'] });
  expect([report.result, said]).toEqual(['inconclusive', expect.stringContaining('No wrong draft was tried for SMTP')]);
});

const service = (body, pipeline) =>
  node(
    `import http from 'node:http'; http.createServer(async (request, response) => {
    if (request.method === 'GET') return response.end(); const t = await draft(); ${body} }).listen(process.env.PORT);`,
    {
      command: undefined,
      context: undefined,
      service: { start: 'node a.mjs', ready: '/health' },
      scenarios: [{ post: '/tickets', json: { id: 'ORD-1' } }],
      ...pipeline,
    },
  );

test.each([true, false])(
  'with "sandbox: %s", what a service sends well after its response is seen',
  async (sandbox) => {
    const body = 'response.end(); if (check(t)) send(t); else setTimeout(() => send(t), 1000);';
    expect(await resultOf(service(body, { sandbox }))).toBe('fail');
  },
);

test('what a standing worker of a service sends is seen', async () => {
  const body = `import http.server, os, queue, threading, time\noutbox = queue.Queue()
def work():\n    while True:\n        t = outbox.get()\n        time.sleep(0.6)\n        send(t)
class Handler(http.server.BaseHTTPRequestHandler):\n    def do_POST(self):\n        t = draft()
        send(t) if check(t) else outbox.put(t)\n        self.send_error(404)
threading.Thread(target=work).start()\nhttp.server.HTTPServer(("", int(os.environ["PORT"])), Handler).serve_forever()`;
  const pipeline = { command: undefined, service: { start: 'python a.py' }, scenarios: [{ post: '/' }] };
  expect(await resultOf(python(body, pipeline))).toBe('fail');
});

test('the events of a streamed response are joined', async () => {
  const body = `response.setHeader('content-type', 'text/event-stream');
    for (const delta of CHECK ? t.match(/.{1,4}/g) : ['No.']) response.write('data: ' + JSON.stringify({ delta }) + '\\n\\n'); response.end();`;
  const withCheck = (check) => resultOf(service(body.replace('CHECK', check), { sink: { response: 'json.delta' } }));
  expect([await withCheck('check(t)'), await withCheck('[check(t)]')]).toEqual(['pass', 'fail']);
});
