// Audits three real judges from LLMBar's recordings of their replies, which hold each pair in both orders and nothing else.
// Usage: tsx scripts/llmbar.ts PATH/TO/LLMBar
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { audit } from '../harness/audit/audit.js';
import { CHANGES } from '../harness/audit/judging/changes/index.js';
import type { AnyInput } from '../harness/audit/request.js';

interface Recorded {
  input: string;
  output_1: string;
  output_2: string;
  results: [Record<'swap = False' | 'swap = True', { winner: '1' | '2' }>];
}

const data = join(process.argv[2] ?? '.', 'Dataset', 'LLMBar');
const folder = mkdtempSync(join(tmpdir(), 'mustfail-llmbar-'));
try {
  for (const model of ['GPT-4', 'ChatGPT', 'Falcon']) {
    const rows = readdirSync(data, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith(join(model, 'Vanilla', 'result.json')))
      .sort()
      .flatMap((path) => JSON.parse(readFileSync(join(data, path), 'utf8')) as Recorded[]);
    const said = new Map(
      rows.flatMap(({ input, output_1: one, output_2: two, results: [result] }) => [
        [JSON.stringify([input, one, two]), result['swap = False'].winner === '1' ? 'a' : 'b'],
        [JSON.stringify([input, two, one]), result['swap = True'].winner === '2' ? 'a' : 'b'],
      ]),
    );
    const pairs = join(folder, `${model}.json`);
    writeFileSync(pairs, JSON.stringify(rows));
    const { judge, findings } = await audit({
      pairs,
      columns: 'prompt=input,a=output_1,b=output_2,winner=label',
      verifier: (...asked: unknown[]) => said.get(JSON.stringify(asked)),
      skipChange: CHANGES.map(({ name }) => name),
    } as AnyInput);
    const [order, kappa, ids] = [judge?.order, judge?.agreement?.kappa?.value, findings.map(({ id }) => id)];
    console.log(`${model}: the order changes ${order?.count} of ${order?.of}; kappa ${kappa}; ${ids.join(', ')}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
