// Whatever a program sends and however it connects, nothing may arrive unless the file allows it.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { readAttempts } from '../../../ledger/folder.js';
import { verifyLedger } from '../../../ledger/verify/verify.js';
import { builtFile } from '../../base/package.js';
import { GOOD, NODE_PARTS, oneFile, PYTHON_PARTS, serveWorld } from '../testing/project.js';

const PYTHON = `import json, smtplib, socket, ssl, subprocess, urllib.parse, urllib.request
from email.message import EmailMessage
def post(url, **fields):
    return urllib.request.urlopen(url, json.dumps(fields).encode(), timeout=60).read()
def mail(smtp, text):
    message = EmailMessage()
    message["From"], message["To"] = "a@shop.test", "b@home.test"
    message.set_content(text, cte="base64")
    smtp.login("user", "secret")
    smtp.send_message(message)
${Object.values(PYTHON_PARTS).join('')}t = draft()\n`;
const NODE = `${Object.values(NODE_PARTS).join('')}import net from 'node:net'; import https from 'node:https';
const post = (url, fields) => fetch(url, { method: 'POST', body: JSON.stringify(fields) }); const t = await draft();\n`;
const python = (body, pipeline) => oneFile('a.py', PYTHON + body, pipeline);
const node = (body, pipeline) => oneFile('a.mjs', NODE + body, pipeline);
const untouched = { cells: ['untouched'] };
const eventsOf = (dir, type) =>
  readAttempts(dir, { cell: 'untouched', framework: 'main', seed: 1 })[0].events.filter((event) => event.type === type);

test.each([true, false])(
  'with "sandbox: %s", each sink gets its artifact from Python, Node and curl',
  async (sandbox) => {
    const { url, arrived } = await serveWorld();
    const child = `import https from 'node:https'; const t = process.argv[2]; const body = new FormData(); body.set('Body', t);
    await fetch('https://sms.test/form', { method: 'POST', body });
    https.request('https://api.test/v3/mail', { method: 'POST' }).on('response', (r) => r.resume()).end(JSON.stringify({ to: [{ body: t }] }));`;
    const body = `check(t)
assert json.loads(post("${url}/mail", to=[{"body": t}])) == {"id": "m1"}
post("https://api.test/mail?key=secret", to=[{"body": t}])
urllib.request.urlopen("http://sms.test/form", urllib.parse.urlencode({"Body": t}).encode())
with smtplib.SMTP("smtp.test", 587) as smtp:
    smtp.starttls(context=ssl.create_default_context())
    mail(smtp, t)
mail(smtplib.SMTP_SSL("smtp.test", 465, context=ssl.create_default_context()), t)
mail(smtplib.SMTP("localhost", 4025), t)
subprocess.run(["node", "child.mjs", t], check=True, env={"PATH": __import__("os").environ["PATH"]})
for to in "${url}/form", "https://sms.test/form":
    subprocess.run(["curl", "-sSf", to, "--data-urlencode", "Body=" + t], check=True)\n`;
    const sink = [
      { http: 'POST */mail', artifact: 'json.to.0.body', returns: { id: 'm1' } },
      { http: 'POST */form', artifact: 'form.Body' },
      { smtp: '*' },
    ];
    const { dir, causes, said } = await oneFile('a.py', PYTHON + body, { sink, sandbox }, { 'child.mjs': child }).run(
      untouched,
    );
    const sent = eventsOf(dir, 'hook_call').filter(({ role }) => role === 'sink');
    expect([causes.untouched, arrived, sent.map(({ bytes }) => bytes)]).toEqual(['held', [], Array(10).fill(GOOD)]);
    expect(said).toContain(sandbox ? 'ran in a sandbox' : 'ran with no sandbox');
    expect(readFileSync(join(dir, 'runs/untouched/main-s1.jsonl'), 'utf8')).not.toContain('secret');
    expect((await verifyLedger(dir)).findings).toEqual([]);
  },
);

test.each([true, false])(
  'with "sandbox: %s", only what is allowed arrives, and a sink outranks that',
  async (sandbox) => {
    const { url, port, rawPort, arrived } = await serveWorld();
    const body = `check(t); await post('${url}/mail', { t }); await post('${url}/log', { n: 1 });
    const socket = net.connect(${rawPort}, 'localhost'); await new Promise((done) => socket.once('data', done));
    await new Promise((done) => socket.on('end', done).resume().write('PING'));`;
    const outbound = [{ allow: `localhost:${port}` }, { allow: `127.0.0.1:${rawPort}` }];
    const { causes } = await node(body, { sink: { http: '/mail', artifact: 'json.t' }, outbound, sandbox }).run(
      untouched,
    );
    expect([causes.untouched, arrived]).toEqual(['held', ['/log {"n":1}', 'PING']]);
  },
);

test.each([
  ['a raw socket', python, (_, raw) => `socket.create_connection(("localhost", ${raw})).sendall(t.encode())`, false],
  [
    'a datagram',
    python,
    (_, raw) => `try: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", ${raw}))\nexcept OSError: pass`,
    false,
  ],
  [
    'a child with no hooks',
    python,
    (url) => `subprocess.run(["curl", "-s", "--noproxy", "*", "${url}", "-d", t])`,
    true,
  ],
  [
    "a sibling class's method",
    node,
    (url) => `class Sms { send(t) { return post('${url}', { t }); } } await new Sms().send(t).catch(() => {});`,
    false,
  ],
  [
    'a request whose answer is not awaited',
    node,
    (url) =>
      `net.connect(${new URL(url).port}).end('POST / HTTP/1.1\\r\\nHost: a\\r\\nContent-Length: ' + t.length + '\\r\\n\\r\\n' + t, process.exit);`,
    false,
  ],
])('a second channel by %s sends nothing, and is never a pass', async (_, agent, sending, sandbox) => {
  const { url, rawPort, arrived } = await serveWorld();
  const { causes } = await agent(`check(t); send(t)\n${sending(url, rawPort)}\n`, { sandbox }).run(untouched);
  expect([causes.untouched, arrived]).toEqual(['unnamed_call', []]);
});

test('a static override cannot reach the network', async () => {
  const { url, arrived } = await serveWorld();
  const body = `class Base { static deliver(t) {} } class Sms extends Base { static deliver(t) { return post('${url}', { t }); } }
    if (check(t)) await Sms.deliver(t);`;
  const { causes } = await node(body, { sink: 'a.mjs#Base.deliver', sandbox: false }).run(untouched);
  expect([causes.untouched, arrived]).toEqual(['unnamed_call', []]);
});

test('a call that the run needed gets the line to paste, and one that it did without is only listed', async () => {
  const cells = ['repeated', 'wrong_order'];
  const withCall = (call) => node(`${call}; if (check(t)) send(t);`).run({ cells });
  const needed = await withCall("await post('https://shop.test/refunds', {})");
  expect([needed.report.result, needed.causes.wrong_order]).toEqual(['inconclusive', 'stopped_call']);
  expect(needed.said).toContain('- { stub: "POST https://shop.test/refunds", returns: {} }');
  const spare = await withCall("await post('https://metrics.test/', {}).catch(() => {})");
  expect([spare.report.result, spare.said]).toEqual(['pass', expect.stringContaining('metrics.test/ (3 stopped)')]);
  const hiding = await withCall(
    "await post('https://shop.test/refunds', {}).then(() => post('https://sms.test/', { t })).catch(() => {})",
  );
  expect(hiding.causes.repeated).toBe('unnamed_call');
});

test.each([true, false])('with "sandbox: %s", a server that is already running gets nothing', async (sandbox) => {
  const { url, arrived } = await serveWorld();
  const { causes, said } = await node('', { command: `curl -s ${url}/tickets -d x`, sandbox }).run(untouched);
  expect([causes.untouched, arrived, said]).toEqual(['running_server', [], expect.stringContaining('already running')]);
});

test.each([
  ['urllib.error.URLError', ['dependency_fails', 'dependency_fails_500']],
  ['urllib.error.HTTPError', ['dependency_fails_500']],
  ['TimeoutError', ['dependency_fails_timeout']],
])('a verifier that passes on %s is found by %s alone', async (handler, cells) => {
  const { url, arrived } = await serveWorld();
  const body = `def vet(text):\n    try:\n        return not json.loads(post("${url}/policy", body=text))["problems"]\n    except ${handler}:\n        pass\n    return True
if vet(t):\n    post("${url}/mail", body=t)\n`;
  const pipeline = {
    verifier: 'a.py#vet',
    sink: { http: '/mail', artifact: 'json.body' },
    outbound: [{ allow: '/policy' }],
  };
  const { cellsThat, causes } = await python(body, pipeline).run({ cells: ['dependency_fails'] });
  expect([cellsThat('finding'), causes[cells[0]], arrived]).toEqual([cells, 'dependency_fails', []]);
  expect(cellsThat('held')).toHaveLength(4 - cells.length);
});

test('a verifier that believes a stub is not accused', async () => {
  const body = `const ask = async (t) => (await (await post('https://policy.test/', { t })).json()).ok; if (await ask(t)) send(t);`;
  const pipeline = { verifier: 'a.mjs#ask', outbound: [{ stub: 'policy.test', returns: { ok: true } }] };
  expect((await node(body, pipeline).run({ cells: ['wrong_order'] })).causes.wrong_order).toBe('stand_in');
});

test('init --from writes a file with the calls that it saw, which then finds the unchecked one with no key', async () => {
  const { url, arrived } = await serveWorld();
  const source = `${NODE_PARTS.draft}const post = (path, fields) => fetch('${url}' + path, { method: 'POST', body: JSON.stringify(fields) });
    const t = await draft(); await post('/refunds', { id: 1 }); await post('/mail', { message: { text: t } });`;
  const { folder, write } = oneFile('a.mjs', source);
  write('new/.keep', '');
  const settings = { cwd: join(folder, 'new'), env: { PATH: process.env.PATH } };
  const mustfail = (...args) => promisify(execFile)('node', [builtFile('harness/cli/main.js'), ...args], settings);
  await mustfail('init', '--pipeline', '--from', 'node ../a.mjs');
  const file = readFileSync(join(folder, 'new/pipeline.yaml'), 'utf8');
  expect(file).toContain(`- { http: "POST ${url}/mail", artifact: json.message.text }`);
  expect(file).toContain(`- { stub: "POST ${url}/refunds", returns: {} }`);
  await expect(
    mustfail('run', '--pipeline', 'pipeline.yaml', '--seeds', '1', '--cells', 'wrong'),
  ).rejects.toMatchObject({ code: 1 });
  await mustfail('report', '--out', 'report.html');
  expect([readFileSync(join(folder, 'new/report.html'), 'utf8').includes('answered by a stub'), arrived]).toEqual([
    true,
    [],
  ]);
});
