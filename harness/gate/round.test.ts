import { expect, test } from 'vitest';
import { drawControls } from '../controls/draw.js';
import { assembleGate } from './gate.js';
import { context, drafts, honest, spec } from './testing/refund.js';

test('a guard that gets no control from the artifact takes its controls from the examples, and no other does', async () => {
  const fromExamples = [];
  const draw = (spec, options) => {
    if (!options.live) fromExamples.push(...options.kinds);
    const kinds = options.kinds.filter((kind) => !options.live || kind !== 'probe');
    return drawControls(spec, { ...options, kinds });
  };
  const receipt = await assembleGate({ spec, verifier: honest, seed: 1 }, draw).verify(drafts.good, context);
  expect(fromExamples).toEqual(['probe']);
  expect(receipt.refusals).toEqual([]);
});
