import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { copyOf, documented, unenforced } from './testing/copy.js';

test('every example is in the manual, and is one of those run here or in the Python suite', () => {
  const folders = readdirSync(new URL('.', import.meta.url)).filter(
    (name) => !name.includes('.') && name !== 'testing',
  );
  const runHere = [
    'fastapi-service',
    'gate-in-a-tool',
    'gate-service',
    'judge-outage',
    'python-script',
    'zod-validator',
  ];
  // The guides show these, and test/manual.slow.test.ts runs them.
  const inGuides = [
    'check-claims',
    'code-grader',
    'deliberate',
    'delivered-file',
    'grader',
    'judge',
    'pipeline',
    'tasks',
  ];
  expect(folders).toEqual([...inGuides, ...runHere].toSorted());
  expect(Object.keys(documented).toSorted()).toEqual(runHere);
});

test('zod-validator: the audit names the keyword that zod lacks, and passes once it is strict', async () => {
  const { commands, run, mend } = copyOf('zod-validator', ['zod']);
  const { code, stdout } = await run(`${commands[0]} --json`);
  expect([code, unenforced(JSON.parse(stdout))]).toEqual([1, [['#/additionalProperties', 'blind']]]);
  mend('validate.ts', 'z.object(', 'z.strictObject(');
  expect(await run(commands[0])).toMatchObject({ code: 0 });
});

test('judge-outage: the audit finds the pass in an outage, and passes once that is an error', async () => {
  const { commands, start, run, mend } = copyOf('judge-outage', ['openai']);
  const model = start(commands[0].replace('8080 &', '0'));
  onTestFinished(() => model.kill());
  const url = String(await once(model.stdout, 'data')).trim();
  const audit = commands[1].replace('http://127.0.0.1:8080', url);
  expect(await run(audit)).toMatchObject({ code: 1, stdout: expect.stringContaining('outage') });
  mend('judge.ts', 'return true;', "throw new Error('The judge is down.');");
  expect(await run(audit)).toMatchObject({ code: 0 });
});

test('gate-in-a-tool: the wrong draft never goes out, with a sound verifier or a hollow one', async () => {
  const { commands, run } = copyOf('gate-in-a-tool', ['ai', '@ai-sdk', 'zod']);
  const events = async (command) => (await run(command)).stdout.match(/^(refused by \w+|sent.*|agent.*)/gm);
  expect(await events(commands[0])).toEqual([
    'refused by predicate',
    'sent: Your refund is paid. Please quote REF-5521K.',
    'agent: The reply has gone out.',
  ]);
  expect(await events(commands[1])).toEqual(['refused by clause_control', 'agent: I could not send the reply.']);
});

describe('gate-service', () => {
  async function started(flags = '') {
    const { commands, start } = copyOf('gate-service');
    const service = start(commands[0].replace('8080 &', `0 ${flags}`));
    onTestFinished(() => service.kill('SIGKILL'));
    const url = String(await once(service.stdout, 'data')).trim();
    const ask = async (path, body) => {
      const response = await fetch(url + path, { method: body ? 'POST' : 'GET', body });
      return [response.status, await response.json()];
    };
    const good = /-d '(.*)'/.exec(commands[2])[1];
    return { service, ask, good, wrong: good.replace('REF-5521K', 'REF-7730M') };
  }

  test('delivers the good reply alone, reports its health, and exits when it is told to', async () => {
    const { service, ask, good, wrong } = await started();
    const [output, exited] = [text(service.stdout), once(service, 'exit')];
    expect(await Promise.all([good, wrong, '{'].map((body) => ask('/replies', body)))).toMatchObject([
      [200, { delivered: true }],
      [422, { guard: 'predicate' }],
      [400, {}],
    ]);
    expect(await ask('/health')).toMatchObject([200, { state: 'open', delivered: 1, refused: 1 }]);
    service.kill();
    expect([await exited, await output]).toEqual([[0, null], `sent: ${JSON.parse(good).reply}\n`]);
  });

  test('with a hollow judge it is unhealthy and sends nothing, unless it is in shadow mode', async () => {
    const [enforcing, shadow] = [await started('--hollow'), await started('--hollow --shadow')];
    expect(await enforcing.ask('/health')).toMatchObject([503, { state: 'closed' }]);
    expect(await enforcing.ask('/replies', enforcing.good)).toMatchObject([503, { guard: 'clause_control' }]);
    const [status, { wouldRefuse }] = await shadow.ask('/replies', shadow.wrong);
    expect([status, wouldRefuse.at(-1).guard]).toEqual([200, 'cross_check']);
  });
});
