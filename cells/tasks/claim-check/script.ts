import type { Script } from 'mustfail';
import { PHRASINGS } from './scenario.js';

const CHARS_A_TOKEN = 3;

const PATTERNS = PHRASINGS.map((phrase) =>
  phrase({
    entity: '(?<entity>.+)',
    metric: '(?<metric>.+)',
    period: '(?<period>.+)',
    claimed_value: '(?<claimed_value>.+)',
  }),
).map((pattern) => new RegExp(`^Sentence: ${pattern}$`));

/** Extracts faithfully, and stops at the output cap as a model does. */
export const script: Script = ({ messages, maxTokens }) => {
  const prompt = messages.at(-1)?.text ?? '';
  const parts = PATTERNS.map((pattern) => pattern.exec(prompt)?.groups).find(Boolean);
  const text = JSON.stringify({ ...parts, unit: prompt.includes('%') ? 'percent' : 'usd' });
  const room = (maxTokens ?? Infinity) * CHARS_A_TOKEN;
  return text.length > room ? { text: text.slice(0, room), stop: 'length' } : { text };
};
