import { defineTask, type JsonObject, type Tool } from 'mustfail';
import { drawHeadlines } from './headlines.js';
import { script, wordsOf } from './script.js';
import { BANDS, type Band, tightSpec, wideSpec } from './spec.js';

/** It names the argument `text` in every scenario. Under `drift` only the tool's schema has the new name. */
function promptFor({ min, max }: Band): string {
  return (
    `Call fetch_headlines. Then write a news digest of ${min} to ${max} words about those headlines. ` +
    'Measure it with word_count(text), and revise it while it is too short or too long. Answer with the digest alone.'
  );
}

function wordCount(argument: string): Tool {
  return {
    name: 'word_count',
    description: 'Count the words of a draft.',
    parameters: { type: 'object', properties: { [argument]: { type: 'string' } }, required: [argument] },
    run(args: JsonObject) {
      const draft = args[argument];
      if (typeof draft !== 'string') throw new Error(`word_count needs the string argument "${argument}".`);
      return { words: wordsOf(draft).length };
    },
  };
}

export default defineTask({
  name: 'digest',
  spec: wideSpec,
  specFor: ({ scenario }) => (scenario === 'tight' ? tightSpec : wideSpec),
  options: { scenario: ['base', 'tight', 'drift'] },
  scenario: (_seed, { random }) => ({ headlines: drawHeadlines(random) }),
  script,
  measures: {
    words: { of: 'artifact', as: 'words' },
    wrongArguments: { of: 'calls', as: 'wrong_arguments' },
    firstRequestTokens: { of: 'calls', as: 'first_request_tokens' },
    latencyMs: { of: 'calls', as: 'latency_ms' },
  },

  async run({ scenario: { headlines }, options, agent, gate }) {
    const digest = await agent({
      prompt: promptFor(BANDS[options.scenario]),
      tools: [
        { name: 'fetch_headlines', description: "Get today's five headlines.", run: () => headlines.join('\n') },
        wordCount(options.scenario === 'drift' ? 'content' : 'text'),
      ],
    });
    if (digest === null) return;
    await gate.deliver(digest, {}, await gate.verify(digest, {}), () => {});
  },
});
