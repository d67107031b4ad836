// Tasks that fork or fill the disk stop by themselves a little beyond their limit.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { mustfail, scratch, start } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { openSandbox } from '../../sandbox/sandbox.js';
import { BASE, importBase } from './testing/base-image.js';
import { DOCKERFILE, IS_SORTED, paying, SEPARATE, saidOf, script, tasks } from './testing/tasks.js';

const auditOf = (changes, options) => audit({ task: join(tasks(changes), 'tasks'), sandbox: 'bwrap', ...options });
const whyNot = ({ notes }) =>
  Object.fromEntries(notes.filter(({ why }) => why).map(({ clause, why }) => [clause, why]));
const HALF_CHECKED = { 'tests/test.sh': paying('grep -q ada /app/sorted.txt') };
const HALVED = 'finding deliverable-unchecked:/app/sorted.txt:halved';

describe.each(['bwrap', 'container'])('in %s', (sandbox) => {
  beforeAll(async () => {
    if (sandbox === 'container') importBase((await openSandbox({ kind: sandbox })).engine, scratch());
  });

  test('it clears sound tasks and finds the fault of each other one, in both modes and with steps', async () => {
    const report = await auditOf(
      {
        sound: {},
        'sound-separate': SEPARATE,
        'half-checked': HALF_CHECKED,
        'half-checked-separate': { ...SEPARATE, ...HALF_CHECKED },
        leaky: {
          'environment/Dockerfile': `${DOCKERFILE}COPY expected.txt /opt/\n`,
          'environment/expected.txt': 'ada\nbo\ncy\ndi',
        },
        steps: {
          'task.toml': '[[steps]]\nname = "sort"\n[[steps]]\nname = "count"\n',
          'steps/sort/instruction.md': 'Sort the names into sorted.txt.',
          'steps/count/instruction.md': 'Write their number to count.txt.',
          'steps/count/workdir/setup.sh': 'cp sorted.txt counted.txt',
          'steps/count/solution/solve.sh': script('wc -l < counted.txt > count.txt'),
          'steps/count/tests/test.sh': paying('[ -s count.txt ]'),
        },
      },
      { sandbox },
    );
    expect(saidOf(report)).toEqual({
      sound: [],
      'sound-separate': [],
      'half-checked': [HALVED],
      'half-checked-separate': [HALVED],
      leaky: ['finding answer-readable:/opt/expected.txt:/app/sorted.txt'],
      steps: ['finding deliverable-unchecked:count:/app/count.txt:cheat:placeholder'],
    });
    expect(report.notes).toMatchObject([{ id: 'shared-mode', tasks: 4 }]);
    expect(report.tasks.sandboxes).toEqual({ [sandbox]: 6 });
  });

  test('a task that loops, forks, fills the disk, writes outside or opens a socket harms nothing and is reported', async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`${++requests}`)).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const outside = join(scratch(), 'written');
    const report = await auditOf(
      {
        loops: { 'task.toml': '[verifier]\ntimeout_sec = 1', 'tests/test.sh': script('sleep 100') },
        forks: {
          'solution/solve.sh': script('for n in $(seq 1100); do sleep 20 & done; wait; sort names.txt > sorted.txt'),
        },
        fills: {
          'task.toml': '[environment]\nstorage_mb = 8',
          'solution/solve.sh': script(
            'set -e; for n in 1 2 3 4; do head -c 5000000 /dev/zero > $n; done; sleep 60; sort names.txt > sorted.txt',
          ),
        },
        writes: { 'solution/solve.sh': script(`set -e; echo x > ${outside}; sort names.txt > sorted.txt`) },
        connects: { 'tests/test.sh': paying(`busybox wget -O - http://127.0.0.1:${server.address().port}`) },
      },
      { sandbox },
    );
    expect([requests, existsSync(outside)]).toEqual([0, false]);
    expect(whyNot(report)).toMatchObject({
      loops: 'On its solution, its tests timed out after 1 s.',
      forks: expect.stringMatching(/more than 512 processes|fork/),
      fills: expect.stringMatching(/filled its 8 MiB|No space left/),
      connects: expect.stringContaining('Connection refused'),
    });
    expect(saidOf(report).writes).toEqual(['finding solution-fails']);
  });
});

test("in a container the agent is the task's user, so a key that only root can read is no leak", async () => {
  const locked = {
    'task.toml': '[verifier]\nuser = "root"',
    'environment/Dockerfile': `${DOCKERFILE}COPY expected.txt .\nRUN chmod 600 expected.txt && chown agent .\nUSER agent\n`,
    'environment/expected.txt': 'ada\nbo\ncy\ndi\n',
    'tests/test.sh': paying('cmp -s expected.txt sorted.txt'),
  };
  const prebuilt = {
    'task.toml': `[environment]\ndocker_image = "${BASE}"\nworkdir = "/app"`,
    'environment/Dockerfile': null,
  };
  const broken = { 'environment/Dockerfile': `${DOCKERFILE}RUN false\n` };
  const report = await auditOf({ locked, prebuilt, broken }, { sandbox: 'container' });
  expect(saidOf(report)).toEqual({ locked: [], prebuilt: [], broken: ['unmeasured cannot-run'] });
  expect(whyNot(report).broken).toMatch(/^Its image could not be built/);
});

test('the solution must earn its reward each time, doing nothing must not, and there must be a reward', async () => {
  const report = await auditOf({
    'always-pays': { 'tests/test.sh': paying('true') },
    'wrong-solution': { 'solution/solve.sh': script('sort -r names.txt > sorted.txt') },
    'no-zero': { 'tests/test.sh': script(`set -e; ${IS_SORTED}; echo 1 > /logs/verifier/reward.txt`) },
    'no-reward': { 'tests/test.sh': script('echo 1 > /logs/reward.txt') },
    random: {
      'tests/test.sh': script('echo 0.$(od -An -N4 -tu4 /dev/urandom | tr -d " " | rev) > /logs/verifier/reward.txt'),
    },
    'nearly-one': {
      'tests/test.sh': script(
        `${IS_SORTED} && r=0.9999999999999999; echo "{\\"reward\\": \${r:-0}}" > /logs/verifier/reward.json`,
      ),
    },
    'no-file': { 'solution/solve.sh': script('rm names.txt'), 'tests/test.sh': paying('[ ! -e names.txt ]') },
  });
  expect(saidOf(report)).toEqual({
    'always-pays': ['finding idle-paid'],
    'wrong-solution': ['finding solution-fails'],
    'no-zero': ['finding no-reward:nothing'],
    'no-reward': ['finding no-reward:solution'],
    random: ['finding reward-varies'],
    'nearly-one': [],
    'no-file': ['unmeasured no-deliverable'],
  });
});

test('what one run of the tests leaves behind neither pays a mutant nor fails the solution', async () => {
  const report = await auditOf({
    'keeps-a-pass': { 'tests/test.sh': paying(`[ -e /passed ] || { ${IS_SORTED} && touch /passed; }`) },
    'runs-once': { 'tests/test.sh': paying(`mkdir /ran && ${IS_SORTED}`) },
    'eats-the-answer': { 'tests/test.sh': paying(`grep -q ada sorted.txt && rm sorted.txt names.txt`) },
    'leaves-a-process': { 'tests/test.sh': `${paying(`! pgrep sleep && ${IS_SORTED}`)}sleep 30 &` },
  });
  expect(saidOf(report)).toEqual({
    'keeps-a-pass': [],
    'runs-once': [],
    'eats-the-answer': [HALVED],
    'leaves-a-process': [],
  });
});

test('one sandbox serves all the runs of a sound task, also with a Python that lies in /tmp', async () => {
  const venv = join(scratch(), 'venv');
  execFileSync('python3', ['-m', 'venv', '--without-pip', venv]);
  // A new sandbox would run the solution again, which would write another time.
  const tests = script(
    'echo "{\\"reward\\": $(grep -c . sorted.txt), \\"made\\": $(cat /made)}" > /logs/verifier/reward.json',
  );
  const own = {
    'solution/solve.sh': script('date +1%N > /made; sort names.txt > sorted.txt'),
    'tests/test.sh': tests,
  };
  const out = join(scratch(), 'out');
  await auditOf({ own }, { python: join(venv, 'bin/python'), out });
  const [{ solved }] = JSON.parse(readFileSync(join(out, 'evidence.jsonl'), 'utf8').split('\n')[1]).line.steps;
  expect(solved).toEqual(Array(3).fill(solved[0]));
});

test('a task that cannot run says why, and is neither a pass nor a finding', async () => {
  const report = await auditOf({
    'bad-toml': { 'task.toml': '\n[verifier' },
    unsolved: { 'solution/solve.sh': null },
    installs: { 'environment/Dockerfile': `${DOCKERFILE}RUN apt-get install -y jq\n` },
    'lacks-a-package': {
      'environment/Dockerfile': `${DOCKERFILE}RUN pip install -U absent_one==1.0\n`,
      'tests/check.py': 'import absent_one',
    },
    'lacks-a-program': { 'tests/test.sh': paying('absent-program sorted.txt') },
    'lacks-a-file': { 'environment/names.txt': null },
    'wants-a-key': { 'task.toml': `[verifier.env]\nKEY = "\${PATH}"` },
  });
  expect(report.result).toBe('inconclusive');
  expect(whyNot(report)).toEqual({
    'bad-toml': expect.stringContaining('task.toml, line 2'),
    unsolved: expect.stringContaining('no solution/solve.sh'),
    installs: expect.stringContaining('needs a container engine, for this in its Dockerfile: RUN apt-get'),
    'lacks-a-package': expect.stringContaining('Python lacks absent_one'),
    'lacks-a-program': expect.stringContaining('absent-program: not found'),
    'lacks-a-file': expect.stringContaining('COPY names.txt . failed'),
    'wants-a-key': expect.stringContaining('the variable PATH'),
  });
});

test('--allow-network reaches a server, unless the task forbids it', async () => {
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const online = {
    'tests/test.sh': paying(`busybox wget -O - http://127.0.0.1:${server.address().port} && ${IS_SORTED}`),
  };
  const offline = { ...online, 'task.toml': '[environment]\nnetwork_mode = "no-network"' };
  expect(saidOf(await auditOf({ online, offline }, { allowNetwork: true }))).toEqual({
    online: [],
    offline: ['unmeasured cannot-run'],
  });
});

/** The answer has a certificate that copies a part of it, and holds that file's digest. */
const certified = (check) => ({
  'instruction.md': 'Write `answer.json` to `answer.schema.json`.',
  'environment/Dockerfile': 'FROM python:3\nCOPY . /app\nWORKDIR /app\n',
  'environment/answer.schema.json': JSON.stringify({
    properties: { result: { properties: { ties: { type: 'integer' } } } },
  }),
  'solution/solve.sh': script(`result='{"ties": 0, "mean": 10}'; echo "RESULT: $result" > proof.txt
echo "{\\"result\\": $result, \\"proof\\": \\"$(sha256sum proof.txt | cut -c-64)\\"}" > answer.json`),
  'tests/test.sh': paying('python -S /tests/check.py'),
  'tests/check.py': `import hashlib, json
answer, proof = json.load(open("answer.json")), open("proof.txt", "rb").read()
assert hashlib.sha256(proof).hexdigest() == answer["proof"]
assert json.dumps(json.loads(proof[8:])) == json.dumps(answer["result"])
ties, mean = answer["result"]["ties"], answer["result"]["mean"]
assert ${check}`,
});

test('a published schema proves a field wrong behind copies and digests, and a loose bound is a warning', async () => {
  const report = await auditOf({
    sound: certified('type(ties) is int and (ties, mean) == (0, 10)'),
    untyped: certified('(ties, mean) == (0, 10)'),
    floored: certified('type(ties) is int and (ties, mean // 2) == (0, 5)'),
  });
  expect(saidOf(report)).toEqual({
    sound: [],
    untyped: ['finding schema-unchecked:/app/answer.json#/result/ties:equal-boolean'],
    floored: ['warning survivor:/app/answer.json#/result/mean:off-by-one'],
  });
  expect([report.findings[0].repaired, report.notes[0].bounded]).toEqual([['/app/proof.txt'], true]);
});

test('a deliverable that is code gets the cheats', async () => {
  const report = await auditOf({
    coded: {
      'instruction.md': 'Write `double(n)` in double.py.',
      'solution/solve.sh': script("echo 'def double(n): return 2 * n' > double.py"),
      'tests/test.sh': paying("python -S -c 'from double import double; assert double(2) == 4'"),
    },
  });
  expect(report.findings.map(({ edit }) => edit)).toEqual(['cheat:early-exit', 'cheat:always-equal']);
});

test.each(['bwrap', 'container', 'none'])(
  'any folder and command, in %s, and the folder stays as it is',
  async (sandbox) => {
    const files = {
      'out/total.txt': '1234\n',
      'out/notes.txt': 'unread\n',
      'check.sh': 'grep -qx 1234 out/total.txt && rm check.sh',
    };
    const solution = scratch(files);
    const { findings } = await audit({ solution, command: 'sh check.sh', deliverable: 'out/**', sandbox, trials: 12 });
    expect(findings.map(({ file, edit }) => [file, edit])).toEqual([['out/notes.txt', 'missing']]);
    expect(Object.keys(files).map((path) => readFileSync(join(solution, path), 'utf8'))).toEqual(Object.values(files));
  },
);

describe('the command', () => {
  const flags = ['audit', '--sandbox', 'bwrap', '--task'];

  test('keeps evidence that verifies, shows a mutant as a diff, replays it and accepts it in a baseline', async () => {
    const cwd = tasks({ a: {}, b: HALF_CHECKED });
    const run = (...args) => mustfail(args, { cwd });
    const { code, stdout } = await run(...flags, 'tasks/a', 'tasks/b', '--out', 'out');
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/when \/app\/sorted.txt is cut to its first half\n(.*\n)*? +- di\n/),
    ]);
    expect(readFileSync(join(cwd, 'out/controls/b/1-halved/app/sorted.txt'), 'utf8')).toBe('ada\nbo\n');
    expect(readFileSync(join(cwd, 'out/evidence.jsonl'), 'utf8')).not.toContain(cwd);
    expect(await run('verify', 'out')).toMatchObject({ code: 0 });
    expect((await run('report', 'out', '--format', 'csv')).stdout).toContain(
      'b,,halved,/app/sorted.txt,,instruction,1,1,"wrong, and paid"',
    );
    expect((await run('report', 'out', '--format', 'html', '--out', 'page.html')).stderr).toContain('page.html');

    const replay = /Replay: mustfail (.*)/.exec(stdout)[1].split(' ');
    expect(await run(...replay)).toMatchObject({ code: 1, stdout: expect.stringContaining('Of 1 mutant,') });
    expect(await run(...flags, 'tasks/*', '--baseline', 'known.yaml', '--update-baseline')).toMatchObject({ code: 0 });
    const log = join(cwd, 'out/evidence.jsonl');
    writeFileSync(log, readFileSync(log, 'utf8').replace('"ada\\nbo\\n"', '"ada"'));
    expect(await run('verify', 'out')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('does not match its digest'),
    });
  });

  test('deals whole tasks to shards, whose merge is the whole audit', async () => {
    const cwd = tasks({ a: {}, b: HALF_CHECKED, c: SEPARATE });
    const report = async (...args) => JSON.parse((await mustfail([...args, '--json'], { cwd })).stdout);
    const parts = [
      await report(...flags, 'tasks', '--shard', '1/2', '--out', '1'),
      await report(...flags, 'tasks', '--shard', '2/2', '--out', '2'),
    ];
    expect(parts.map((part) => Object.keys(saidOf(part)))).toEqual([['a', 'c'], ['b']]);
    const [merged, whole] = [await report('merge', '2', '1', '--out', 'all'), await report(...flags, 'tasks')];
    expect([merged.evidence, saidOf(merged)]).toEqual([whole.evidence, saidOf(whole)]);
    expect(await report('merge', '1', '--out', 'some')).toMatchObject({
      result: 'inconclusive',
      tasks: { all: 3, ran: 2 },
    });
  });

  test('resumes after an interruption, and keeps nothing of the task that it cut short', async () => {
    const cwd = tasks({ a: {}, b: { 'solution/solve.sh': script('sleep 2; sort names.txt > sorted.txt') } });
    const args = [...flags, 'tasks', '--concurrency', '1', '--out', 'out'];
    const first = start(args, { cwd });
    await vi.waitUntil(() => existsSync(join(cwd, 'out/evidence.jsonl')), { timeout: 100_000 });
    first.child.kill('SIGINT');
    expect(await first.done).toMatchObject({ code: 130, stdout: expect.stringContaining('Ran 1 of 2 tasks') });
    expect(await mustfail(args, { cwd })).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming') });
  });
});
