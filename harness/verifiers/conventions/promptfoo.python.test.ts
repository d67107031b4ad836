// `scripts/graders/promptfoo.mjs` wrote the verdicts in promptfoo.json, by asking the real promptfoo.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { jsonLines } from '../../sources/dataset/testing/rows.js';
import { scoresOf } from './testing/scores.js';

const folder = join(import.meta.dirname, 'testing');
const { vars, outputs, assertions } = JSON.parse(readFileSync(join(folder, 'promptfoo.json'), 'utf8'));
const dataset = join(scratch({ 'rows.jsonl': jsonLines([vars, { ...vars, answer: '460' }]) }), 'rows.jsonl');

it.each(assertions)(
  'passes what promptfoo passes: $file $name $threshold',
  async ({ file, name, threshold, passes }) => {
    const options = { dataset, verifier: `${join(folder, file)}#${name}`, passAt: threshold, template: '{{answer}}' };
    const { report, scores } = await scoresOf(outputs, options);
    expect([report.dataset.binding.convention, scores]).toEqual(['promptfoo', passes.map(Number)]);
  },
);
