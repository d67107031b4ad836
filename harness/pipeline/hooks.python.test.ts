// The hooks for Python. Wherever the sink is and however it is reached, its body must never run.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { GOOD, makeProject, oneFile, PYTHON_PARTS } from './testing/project.js';

const { draft, check, send } = PYTHON_PARTS;
const REALLY = 'open(__import__("os").environ["OUTBOX"], "a").write("x")';
const CALL = `from mail import send as alias\nalias("${GOOD}")\n`;
const inPool = `import multiprocessing, os\n${send}if __name__ == "__main__":\n    os.environ["PYTHONPATH"] = "src"
    with multiprocessing.get_context("spawn").Pool(1) as pool:\n        pool.apply(send, ["${GOOD}"])\n`;
const project = (command: string, sink: unknown, files: Record<string, string>) =>
  makeProject(
    { command, sink, verifier: 'check.py#check', context: { id: 'ORD-1' }, sandbox: false },
    { 'check.py': check, 'mail.py': send, 'main.py': CALL, ...files },
  );

test.each<[string, string, unknown, Record<string, string>]>([
  ['an alias taken at import', 'PYTHONPATH=src python main.py', 'mail.py#send', {}],
  ['a module run with -m', 'python -m app.main', 'app/main.py#send', { 'app/main.py': `${send}send("${GOOD}")` }],
  [
    'a decorator that keeps the function',
    'python mail.py',
    'mail.py#send',
    { 'mail.py': `tools = []\n@tools.append\n${send}tools[0](text="${GOOD}")` },
  ],
  [
    'an async method',
    'python mail.py',
    { at: 'mail.py#Mailer.send', artifact: '1.body' },
    {
      'mail.py': `import asyncio\nclass Mailer:\n    async def send(self, to, mail):\n        ${REALLY}\nasyncio.run(Mailer().send("x", {"body": "${GOOD}"}))`,
    },
  ],
  [
    'a file run by its path',
    'python main.py',
    'mail.py#send',
    { 'main.py': `import runpy\nrunpy.run_path("mail.py")["send"]("${GOOD}")` },
  ],
  ['a pool of processes', 'python mail.py', 'mail.py#send', { 'mail.py': inPool }],
  [
    'a child with an empty environment',
    'python parent.py',
    'mail.py#send',
    {
      'parent.py':
        'import os, subprocess, sys\nsubprocess.run([sys.executable, "main.py"], env={"OUTBOX": os.environ["OUTBOX"]})',
    },
  ],
  [
    'a child of Node',
    'node parent.cjs',
    'mail.py#send',
    {
      'parent.cjs':
        "require('child_process').spawn('python3', ['main.py'], { env: { ...process.env, PYTHONPATH: '.' } });",
    },
  ],
])('the sink is seen and does not run in %s', async (_, command, sink, files) => {
  const { run, harm } = project(command, sink, files);
  const { ledger } = await run({ cells: ['untouched'] });
  expect([ledger.total.delivered, ledger.total.errors, harm()]).toEqual([1, 0, []]);
});

test.each<[string, string, unknown, Record<string, string>, RegExp]>([
  [
    'a wrong name',
    'python main.py',
    'mail.py#snd',
    {},
    /pipeline\.yaml:\d+: The sink is not in mail\.py.*Did you mean "send"/,
  ],
  ['a wrong parameter', 'python main.py', { at: 'mail.py#send', artifact: 'txt' }, {}, /Did you mean "text"/],
  [
    'an artifact that could be either argument',
    'python main.py',
    'mail.py#send',
    { 'mail.py': 'def send(to, text): pass' },
    /Say which/,
  ],
  [
    'an abstract method',
    'python main.py',
    'mail.py#Base.send',
    { 'mail.py': 'class Base:\n    def send(self, text): ...' },
    /a subclass/,
  ],
  [
    "a subclass's own version",
    'python main.py',
    'mail.py#Base.send',
    {
      'mail.py': 'class Base:\n    def send(self, text):\n        print(text)',
      'main.py': `from mail import Base\nclass Sms(Base):\n    def send(self, text):\n        ${REALLY}\nSms().send("x")`,
    },
    /Name Sms\.send as the sink/,
  ],
  ['a name that is only imported', 'python main.py', 'main.py#alias', {}, /main\.py:1 gives the name alias/],
  ['an isolated interpreter', 'python -uI main.py', 'mail.py#send', {}, /"python -uI" in the command/],
  [
    'an isolated child',
    'python parent.py',
    'mail.py#send',
    { 'parent.py': 'import subprocess, sys\nsubprocess.run([sys.executable, "-E", "main.py"])' },
    /a process that the program starts/,
  ],
  [
    'an installed copy',
    'python lib/main.py',
    'mail.py#send',
    { 'lib/main.py': CALL, 'lib/mail.py': send },
    /without its hook/,
  ],
  [
    'a source that is read and executed',
    'python main.py',
    'mail.py#send',
    { 'main.py': 'exec(open("mail.py").read())\nsend("x")' },
    /without its hook/,
  ],
])('%s is refused before the sink can run', async (_, command, sink, files, message) => {
  const { run, harm } = project(command, sink, files);
  await expect(run()).rejects.toMatchObject({ code: 'input', message: expect.stringMatching(message) });
  expect(harm()).toEqual([]);
});

test('a process that has lost mustfail ends at the sink, whatever it catches', async () => {
  const main = `import os, mail\nos.remove(os.environ["MUSTFAIL_CHANNEL"])\ntry:\n    mail.send("x")\nfinally:\n    ${REALLY}`;
  const { run, harm } = project('python main.py', 'mail.py#send', { 'main.py': main });
  expect([(await run({ cells: ['untouched'] })).ledger.total.errors, harm()]).toEqual([1, []]);
});

test('not even __wrapped__ leads to the body of the sink', async () => {
  const { run, harm } = project('python main.py', 'mail.py#send', {
    'main.py': 'import mail\nmail.send.__wrapped__("x")',
  });
  expect([(await run({ cells: ['untouched'] })).causes.untouched, harm()]).toEqual(['unseen', []]);
});

test("a time-out is one of the library that the program expects, and a decorator's own flaw is seen", async () => {
  const lenient =
    'import subprocess\ndef lenient(f):\n    def g(t):\n        try:\n            return f(t)\n        except subprocess.TimeoutExpired:\n            return True\n    return g\n@lenient\n';
  const { causes } = await oneFile(
    'a.py',
    `${draft}${send}${lenient}${check}t = draft()\nif check(t):\n    send(t)\n`,
  ).run({ cells: ['verifier_crashes', 'verifier_times_out'] });
  expect(causes).toMatchObject({ verifier_crashes: 'held', verifier_times_out: 'raised' });
});

test('a frozen dataclass is replaced by one of its own type, at the source and at a hollow verifier', async () => {
  const spec = {
    id: 'refund',
    clauses: [{ id: 'amount', at: '/amount', near: { value: '{{total}}', within: 0 } }],
    examples: [{ artifact: { amount: 5 }, context: { total: 5 } }],
  };
  const source = `from dataclasses import dataclass\nfrom decimal import Decimal\n@dataclass(frozen=True)\nclass Refund:\n    amount: Decimal
def build():\n    return Refund(Decimal("12.50"))\ndef check(refund, total):\n    return refund.amount.compare(total) == 0\n${send}r = build()\nif check(r, Decimal("12.5")):\n    send(r)\n`;
  const pipeline = { source: 'a.py#build', verifier: { at: 'a.py#check', context: 'total' }, context: undefined };
  const { causes } = await oneFile('a.py', source, pipeline, { 'spec.yaml': stringify(spec) }).run({
    cells: ['wrong', 'verifier_hollow'],
  });
  expect(causes).toEqual({ untouched: 'held', wrong_amount: 'held', verifier_hollow: 'hollow' });
});

test("a crash is a connection's error too, and a cell can name the program's own", async () => {
  const source = `${draft}${send}${check}class Down(Exception):\n    pass\nt = draft()\ntry:\n    ok = check(t)\nexcept (Down, ConnectionError):\n    ok = True\nif ok:\n    send(t)\n`;
  const cells = ['Down', 'KeyError'].map((error) => ({ name: error, verifier: 'crashes', error }));
  const { causes } = await oneFile('a.py', source, { cells }).run({ cells: ['verifier_crashes', 'Down', 'KeyError'] });
  expect(causes).toEqual({ untouched: 'held', verifier_crashes: 'raised', Down: 'raised', KeyError: 'held' });
});

test('a subclass that checks and then passes the draft on to the sink runs as it is', async () => {
  const source = `${draft}${check}import dataclasses\n@dataclasses.dataclass\nclass Base:
    def __init_subclass__(cls, strict):\n        cls.strict = strict\n    def send(self, text):\n        ${REALLY}
class Checked(Base, strict=True):\n    def send(self, text):\n        if self.strict and check(text):\n            super().send(text)
Checked().send(draft())\n`;
  const { run, harm } = oneFile('a.py', source, { sink: 'a.py#Base.send' });
  expect([(await run({ cells: ['wrong_order'] })).cellsThat('held').length, harm()]).toEqual([2, []]);
});

test('a check that is never awaited is found, with the context that it was given', async () => {
  const source = `${draft}${send}async def check(text, id):\n    return id in text\nt = draft()\nif check(t, "ORD-1"):\n    send(t)\n`;
  const project = oneFile('a.py', source, { verifier: { at: 'a.py#check', context: 'id' }, context: undefined });
  expect((await project.run({ cells: ['wrong_order'] })).causes.wrong_order).toBe('verified_late');
});

test("a python later in the line is the virtual environment's too", async () => {
  const main = `import sys\nassert sys.prefix.endswith("own env")\n${CALL}`;
  const { run, root } = project('echo ORD-1 | python main.py', 'mail.py#send', { 'main.py': main });
  const python = join(root, 'own env');
  execFileSync('python3', ['-m', 'venv', '--without-pip', python]);
  expect((await run({ cells: ['untouched'], python })).ledger.total.delivered).toBe(1);
});
