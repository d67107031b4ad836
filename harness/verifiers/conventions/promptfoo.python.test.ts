// `scripts/graders/promptfoo.mjs` wrote the verdicts in promptfoo.json, by asking the real promptfoo.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { jsonLines } from '../../sources/dataset/testing/rows.js';
import { scoresOf } from './testing/scores.js';

const folder = join(import.meta.dirname, 'testing');
const { vars, outputs, assertions } = JSON.parse(readFileSync(join(folder, 'promptfoo.json'), 'utf8'));
const files = ['assertions.cjs', 'assertions.py'].map((file) => [file, readFileSync(join(folder, file), 'utf8')]);
const dataset = 'rows.jsonl';
process.chdir(scratch({ ...Object.fromEntries(files), [dataset]: jsonLines([vars, { ...vars, answer: '460' }]) }));

it.each(assertions)(
  'passes what promptfoo passes: $file $name $threshold',
  async ({ file, name, threshold, passes }) => {
    const options = { dataset, verifier: `${file}#${name}`, passAt: threshold, template: '{{answer}}' };
    const { report, scores } = await scoresOf(outputs, options);
    expect([report.dataset.binding.convention, scores]).toEqual(['promptfoo', passes.map(Number)]);
  },
);
