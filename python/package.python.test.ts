import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { createGate, generateKeys, loadSpec, specVerifier, startRecorder } from 'mustfail';
import { expect, onTestFinished, test } from 'vitest';
import { loadCatalogue } from '../harness/grid/catalogue.js';
import { poolOf } from '../harness/matrix/pool.js';
import { REAL, subjectOf } from '../harness/matrix/subjects.js';
import { mustfail, root, scratch } from '../test/cli.js';

const SPEC = join(root, 'cells/matrix/spec.yaml');

async function python(args, { input = '', cwd = root, exit = 0 } = {}) {
  const env = { ...process.env, PYTHONPATH: join(root, 'python'), HF_HUB_OFFLINE: '1', HF_HOME: scratch() };
  const child = spawn(process.env.MUSTFAIL_OLDEST_PYTHON, args, { cwd, env });
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  expect(code, stdout + stderr).toBe(exit);
  return stdout;
}

const withGiven = async (program, given) =>
  JSON.parse(
    await python(['-c', `import json, sys\ngiven = json.load(sys.stdin)\n${program}`], {
      input: JSON.stringify(given),
    }),
  );

test.each(readdirSync(join(root, 'python/tests')).filter((file) => file.startsWith('test_')))(
  '%s passes on the oldest Python',
  async (file) => {
    const printed = await python(['-m', 'pytest', '-q', '-p', 'no:cacheprovider', `python/tests/${file}`]);
    expect(printed).toMatch(/^\d+ passed(, \d+ warnings?)? in /m);
  },
  300_000,
);

test('the project of init --python passes its tests, and fails them once its check forgets a clause', async () => {
  const cwd = scratch();
  const { commands } = JSON.parse(await python(['-m', 'mustfail', 'init', '--python', '--json'], { cwd }));
  expect(commands).toEqual(['mustfail audit', 'python -m pytest checks']);
  expect(readFileSync(join(cwd, '.github/workflows/mustfail.yml'), 'utf8')).toContain(`run: ${commands[1]}`);
  expect((await mustfail(['audit'], { cwd })).code).toBe(0);
  const pytest = ['-B', ...commands[1].split(' ').slice(1)];
  expect(await python(pytest, { cwd })).toContain('2 passed');
  const file = join(cwd, 'checks/refund_reply.py');
  writeFileSync(file, readFileSync(file, 'utf8').replace('facts["legacy"] in reply', 'False'));
  expect(await python(pytest, { cwd, exit: 1 })).toMatch(/blind +no-legacy-value[\s\S]*2 failed/);
});

test('the Python gate and the TypeScript gate refuse the same mutants, by the same guards', async () => {
  const spec = await loadSpec(SPEC);
  const recorder = await startRecorder();
  onTestFinished(() => recorder.close());
  const { mutants } = await loadCatalogue(root);
  const definitions = [...mutants.values()]
    .filter(({ file, definition }) => file.includes('cells/mutants/') && !definition.inSpecToo)
    .map(({ definition }) => ({ ...definition, variant: definition.variants?.(spec)[0] }));
  const subjects = [REAL, ...definitions].map((definition) => subjectOf(spec, recorder, definition));
  const pool = poolOf(spec);
  const samples = [pool.find(({ breaks }) => breaks.length === 0), pool.find(({ breaks }) => breaks.length > 0)];

  // A Python verifier gets the artifact's value and not its bytes, so neither gate's mutant sees how it was laid out.
  const onValue = (verifier) => (artifact, context) =>
    verifier(artifact, context, { bytes: JSON.stringify(artifact), signal: new AbortController().signal });

  const expected = {};
  for (const { name, create } of subjects) {
    const gate = createGate({ spec, verifier: onValue(create(1)), seed: 1 });
    expected[name] = [];
    for (const { bytes, context } of samples) {
      const outcome = await gate.deliver(bytes, context, await gate.verify(bytes, context), () => {});
      expected[name].push((outcome.refusals ?? []).map(({ guard }) => guard));
    }
  }

  // The mutants are written in TypeScript, so Python's verifier asks a new copy of each for its answer.
  const verifiers = Object.fromEntries(subjects.map(({ name, create }) => [`/${name}`, onValue(create(1))]));
  const server = createServer(async (request, response) => {
    const [artifact, context] = await json(request);
    try {
      response.end(JSON.stringify(await verifiers[request.url](artifact, context)));
    } catch {
      response.writeHead(500).end();
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const found = await withGiven(
    `
from urllib.request import ProxyHandler, build_opener
from mustfail import Gate

ask = build_opener(ProxyHandler({})).open

def guards_against(name):
    verifier = lambda *call: json.load(ask(f"{given['url']}/{name}", json.dumps(call).encode()))
    with Gate(spec=given["spec"], verifier=verifier, seed=1) as gate:
        for sample in given["samples"]:
            receipt = gate.verify(sample["bytes"], sample["context"])
            yield [refusal.guard for refusal in gate.deliver(sample["bytes"], sample["context"], receipt, len).refusals]

print(json.dumps({name: list(guards_against(name)) for name in given["names"]}))`,
    { spec: SPEC, samples, names: Object.keys(expected), url: `http://127.0.0.1:${server.address().port}` },
  );

  expect(found).toEqual(expected);
  expect(found.real[0]).toEqual([]);
  expect(Object.values(found).filter(([onGood]) => onGood.length > 0).length).toBeGreaterThan(15);
}, 300_000);

test('a receipt that either gate signs delivers through the other, and one that was altered does not', async () => {
  const spec = await loadSpec(SPEC);
  const keys = generateKeys();
  const { artifact, context } = spec.data.examples[0];
  const signed = await createGate({ spec, verifier: specVerifier(spec), ...keys }).verify(artifact, context);
  const { guards, sent, receipt } = await withGiven(
    `
from mustfail import Gate

subject, sent = (given["artifact"], given["context"]), []
with Gate(spec=given["spec"], public_key=given["publicKey"]) as gate:
    receipts = [given["signed"], {**given["signed"], "issuedAt": "2020-01-01T00:00:00.000Z"}]
    guards = [gate.deliver(*subject, receipt, sent.append).guard for receipt in receipts]
with Gate(spec=given["spec"], verifier=given["verifier"], private_key=given["privateKey"]) as gate:
    print(json.dumps({"guards": guards, "sent": sent, "receipt": gate.verify(*subject)}))`,
    {
      spec: SPEC,
      artifact,
      context,
      signed,
      ...keys,
      verifier: join(
        scratch({
          'check.mjs': `import { loadSpec, specVerifier } from 'mustfail';
            export default specVerifier(await loadSpec(${JSON.stringify(SPEC)}));`,
        }),
        'check.mjs',
      ),
    },
  );
  expect(guards).toEqual([null, 'signature']);

  const gate = createGate({ spec, publicKey: keys.publicKey });
  expect(await gate.deliver(artifact, context, receipt, (bytes) => sent.push(bytes))).toEqual({ delivered: true });
  expect(sent).toEqual([sent[1], sent[0]]);
  const altered = { ...receipt, issuedAt: '2020-01-01T00:00:00.000Z' };
  expect(await gate.deliver(artifact, context, altered, () => {})).toMatchObject({ guard: 'signature' });
});
