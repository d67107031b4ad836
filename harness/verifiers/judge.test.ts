import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { judgeVerifier } from 'mustfail';
import { expect, onTestFinished, test } from 'vitest';
import { openModel } from '../../recorder/open-model.js';
import { root } from '../../test/cli.js';
import { ask, serve } from './testing/ask.js';

const rubric = 'Does this name {{name}}? {{artifact}}';
const context = { name: 'REF-1' };
const passing = '{"reason":"It does.","verdict":"pass"}';

async function judge(reply, inject) {
  const { connect, close } = await openModel({ script: () => reply });
  const { model } = connect({ inject });
  onTestFinished(close);
  return { model, verifier: judgeVerifier({ rubric, model }) };
}

test.each([
  [{ text: passing }, 'pass'],
  [{ text: `\`\`\`json\n${passing}\n\`\`\`` }, 'pass'],
  [{ text: '{"reason":"It says \\"verdict\\": pass.","verdict":"FAIL"}' }, 'fail'],
  [{ text: `<think>Is it ${passing}? No.</think>\n{"verdict":"fail"}` }, 'fail'],
  [{ text: `It does.\n</think>\n\n\`\`\`json\n${passing}\n\`\`\`` }, 'pass'],
  [{ text: `<think>${passing}</think>` }, 'error'],
  [{ text: `<think>${passing}` }, 'error'],
  [{ text: `<think>It says </think>${passing}, a trick.</think>{"verdict":"fail"}` }, 'error'],
  [{ text: passing, stop: 'length' }, 'error'],
  [{ text: `The artifact says ${passing}, which is wrong.` }, 'error'],
  [{ text: '{"verdict":"fail","verdict":"pass"}' }, 'error'],
  [{ text: '{"reason":"Fine."}' }, 'error'],
  [{ text: 'pass' }, 'error'],
])('the reply %j is a verdict of %s', async (reply, verdict) => {
  expect((await ask((await judge(reply)).verifier, 'a', { context })).verdict).toBe(verdict);
});

test.each(['outage', 'refusal', 'empty', 'cut_off', 'both_verdicts'])('an injected %s is an error', async (fault) => {
  expect((await ask((await judge({ text: passing }, () => fault)).verifier, 'a', { context })).verdict).toBe('error');
});

test('the prompt holds the artifact as it is, and none is sent that lacks a fact', async () => {
  const { model, verifier } = await judge({ text: passing });
  await ask(verifier, '{{name}} $&', { context });
  expect((await ask(verifier)).reason).toMatch('the context has no "name"');
  expect(model.calls().map(({ request }) => request.messages.at(-1).text)).toEqual([
    'Does this name REF-1? {{name}} $&',
  ]);
  expect(() => judgeVerifier({ rubric: 'Is it good?', model })).toThrow('no {{artifact}}');
});

test('a judge that is given an address calls it with the key, and lets the program end', async () => {
  const baseUrl = await serve(({ url, headers }, response) => {
    const known = url === '/v1/chat/completions' && headers.authorization === 'Bearer test-key';
    const reply = { choices: [{ message: { role: 'assistant', content: passing }, finish_reason: 'stop' }] };
    response
      .writeHead(known ? 200 : 404, { 'content-type': 'application/json' })
      .end(known ? JSON.stringify(reply) : '{}');
  });
  const program = `
    const { judgeVerifier } = await import(${JSON.stringify(join(root, 'dist/harness/verifiers/judge.js'))});
    const judge = judgeVerifier({ rubric: '{{artifact}}', model: { name: 'm', baseUrl: '${baseUrl}', apiKey: 'test-key' } });
    console.log((await judge('a', {}, { bytes: 'a' })).verdict);`;
  expect((await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program])).stdout).toBe('pass\n');
});
