import { afterAll, describe, expect, it } from 'vitest';
import { VERIFIER_KINDS, verifierNamed } from '../kinds.js';
import { ask } from './ask.js';

/** What every kind of verifier must do. `folder` holds the samples, and must not show in a result. */
export function describeContract(samples, folder) {
  describe.each(Object.keys(samples))('a verifier of the kind %s', (name) => {
    const kind = VERIFIER_KINDS[name];
    const opened = [];
    afterAll(() => Promise.all(opened.map((thing) => thing?.close?.())));

    async function open() {
      const { target, verdict, model } = await samples[name]();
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
}
