import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { copyOf, documented, unenforced } from './testing/copy.js';

test('every example is in the manual, and is one of those run here or in the Python suite', () => {
  const folders = readdirSync(new URL('.', import.meta.url)).filter(
    (name) => !name.includes('.') && name !== 'testing',
  );
  const runHere = ['gate-in-a-tool', 'judge-outage', 'python-script', 'zod-validator'];
  // Each of these is replayed by the tests of its command, and has a page of its own.
  expect(folders).toEqual(['check-claims', 'deliberate', 'pipeline', ...runHere].toSorted());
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
