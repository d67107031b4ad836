import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { openModel } from '../../recorder/open-model.js';
import { scratch } from '../../test/cli.js';
import { VERIFIER_KINDS, verifierNamed } from './kinds.js';
import { ask, serve } from './testing/ask.js';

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

describe.each(Object.entries(VERIFIER_KINDS))('a verifier of the kind %s', (name, kind) => {
  const opened = [];
  afterAll(() => Promise.all(opened.map((thing) => thing?.close?.())));

  async function open() {
    const { target, verdict, model } = await SAMPLES[name]();
    expect(verifierNamed({ [kind.option]: target })?.kind).toBe(kind);
    const verifier = (await kind.load(target, { verdict, contextNames: ['wanted'] }))(model?.connect());
    opened.push(verifier, model);
    return async (text, wanted = 'good', timeoutMs) => ask(verifier, text, { context: { wanted }, timeoutMs });
  }

  it('gets the artifact and the context as they are, and answers each of several calls at a time', async () => {
    const call = await open();
    const awkward = "é😀 $(exit 2) `x` 'y' {} {{wanted}}";
    const results = await Promise.all([call('good'), call('bad'), call(awkward, awkward)]);
    expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'fail', 'pass']);
  });

  it('gives an error with a reason for a crash, a hang and an answer that is no verdict, and then goes on', async () => {
    const call = await open();
    const results = [await call('crash'), await call('hang', 'good', 100), await call('babble')];
    expect(results).toEqual(Array(3).fill({ verdict: 'error', reason: expect.any(String) }));
    expect(JSON.stringify(results)).not.toContain(folder);
    expect((await call('good')).verdict).toBe('pass');
  });
});
