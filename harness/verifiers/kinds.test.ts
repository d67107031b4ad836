import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openModel } from '../../recorder/open-model.js';
import { scratch } from '../../test/cli.js';
import { VERIFIER_KINDS } from './kinds.js';
import { serve } from './testing/ask.js';
import { describeContract } from './testing/contract.js';

// Each sample passes the artifact that equals `wanted` in its context, and crashes, hangs or babbles when told to.
const folder = scratch({
  'check.mjs': `export default (text, { wanted }) => {
    if (text === 'crash') throw new Error('no database');
    return text === 'hang' ? new Promise(() => setInterval(() => {}, 1000)) : text === 'babble' ? 'maybe' : text === wanted;
  }`,
  'check.sh': `case $(cat "$1") in crash) exit 2;; hang) sleep 60;; babble) echo maybe; exit;; esac
    grep -qF -f "$1" "$2" && echo pass || echo fail`,
  'rubric.txt': '{{artifact}}\n{{wanted}}',
});
const answerTo = (text, wanted) => (text === 'babble' ? 'maybe' : JSON.stringify({ verdict: text === wanted }));

const SAMPLES = {
  module: async () => ({ target: join(folder, 'check.mjs') }),
  command: async () => ({ target: `sh ${join(folder, 'check.sh')} {} {context}`, verdict: 'value' }),
  service: async () => ({
    target: await serve(({ body }, response) => {
      const { artifact, context } = JSON.parse(body);
      if (artifact !== 'hang')
        response.writeHead(artifact === 'crash' ? 500 : 200).end(answerTo(artifact, context.wanted));
    }),
  }),
  async judge() {
    const baseUrl = await serve(({ body }, response) => {
      const [text, wanted] =
        JSON.parse(body || '{}')
          .messages?.at(-1)
          .content.split('\n') ?? [];
      const choices = [{ message: { content: answerTo(text, wanted) }, finish_reason: 'stop' }];
      if (text !== 'hang') response.writeHead(text === 'crash' ? 422 : 200).end(JSON.stringify({ choices }));
    });
    return { target: join(folder, 'rubric.txt'), model: await openModel({ name: 'm', baseUrl }) };
  },
};

describeContract(SAMPLES, folder);

it('has a sample of every kind, but for Python, whose sample is in its own suite', () => {
  expect(Object.keys(VERIFIER_KINDS).sort()).toEqual([...Object.keys(SAMPLES), 'python'].sort());
});
