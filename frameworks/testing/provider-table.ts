import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { lastingRefusal, mendOfRefusal } from '../../recorder/refusal.js';
import { KEY, recorderFor } from '../../recorder/testing/endpoint.js';
import { imitate, providers } from '../../recorder/testing/providers.js';
import { streamsCallsUnindexed } from '../../recorder/tool-calls.js';
import { root } from '../../test/cli.js';
import { findFrameworks } from '../find.js';
import { createWorkerPool } from '../pool.js';
import { resultsIn, tools } from './bench.js';

/** The rows of the table in docs/providers.md, each by its first cell. */
const rows = [
  ['OpenAI GPT-5.6, Responses', providers.gpt, 'responses'],
  ['OpenAI GPT-5.6, chat', providers.gpt, 'chat'],
  ['OpenAI GPT-5.6, chat with `reasoning_effort=none`', providers.gpt, 'chat', { reasoning_effort: 'none' }],
  ['Azure, a deployment URL', providers.azure, 'chat'],
  ['Azure, `/openai/v1`, Responses', providers.azureV1, 'responses'],
  ['Anthropic', providers.anthropic, 'messages'],
  ['Gemini 3', providers.gemini, 'chat'],
  ['DeepSeek, thinking', providers.deepseek, 'chat'],
  ['OpenRouter, a reasoning model', providers.openrouter, 'chat'],
];

const note = (text) => ({ name: 'note', arguments: { text } });
const script = (request) =>
  [{ toolCalls: [note('a')] }, { toolCalls: [note('b'), note('c')] }][resultsIn(request).length] ?? { text: 'Done.' };

/** Runs a job of three turns for each of these frameworks on each imitation, and holds the documented table to it. */
export function describeProviderTable(names) {
  const pool = createWorkerPool();
  afterAll(() => pool.close());

  async function outcome(framework, recorder, wire, params) {
    if (!framework.wires.includes(wire)) return '';
    const channel = recorder.open({ params });
    const job = { prompt: 'Do the job.', tools, model: 'gpt-5.6', maxTurns: 5, wire };
    const reach = { baseUrl: channel.baseUrls[wire], token: channel.token };
    const noted = [];
    const callTool = async (_, { text }) => noted.push(text) && 'ok';
    const result = await pool.run(framework, { ...job, ...reach }, callTool, { timeoutMs: 100_000 });
    if (result.answer === 'Done.' && noted.join('') === 'abc') return 'runs';
    if (noted.length === 0 && streamsCallsUnindexed(channel.exchanges.at(-1))) return 'drops calls';
    const refusal = lastingRefusal(channel.exchanges);
    return refusal && mendOfRefusal(refusal, framework.name) ? 'refused' : JSON.stringify([result, noted]);
  }

  test.each(rows)('%s', async (title, provider, wire, params) => {
    const { baseUrl } = await imitate(provider, script);
    const recorder = await recorderFor({ endpoint: { baseUrl, keys: { openai: KEY, anthropic: KEY } } });
    const frameworks = (await findFrameworks(root)).filter(({ name }) => names.includes(name));
    const [seen, documented] = [{}, {}];
    for (const framework of frameworks) {
      seen[framework.name] = await outcome(framework, recorder, wire, params);
      documented[framework.name] = documentedCell(title, framework.name);
    }
    expect(seen).toEqual(documented);
    expect(Object.keys(seen)).toHaveLength(names.length);
  });
}

function documentedCell(title, framework) {
  const page = readFileSync(join(root, 'docs/providers.md'), 'utf8');
  const lines = page.slice(page.indexOf('| Imitation of')).split('\n');
  const cellsOf = (first) =>
    lines
      .find((line) => line.startsWith(`| ${first} |`))
      ?.split('|')
      .map((cell) => cell.trim());
  return cellsOf(title)?.[cellsOf('Imitation of')?.indexOf(`\`${framework}\``)];
}
