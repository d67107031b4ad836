import type { JsonObject, Script } from 'mustfail';

const FILLER = 'More is expected on each of these stories during the week.'.split(' ');

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** The headlines as sentences, padded or cut to a number of words. */
export function drawnOut(headlines: string[], count: number): string {
  const words = wordsOf(`${headlines.join('. ')}.`);
  while (words.length < count) words.push(...FILLER);
  return words.slice(0, count).join(' ');
}

/** Fetches, drafts, measures, and revises to the middle of the band if the first draft lies outside it. */
export const script: Script = ({ messages, tools }) => {
  const [fetched, ...counts] = messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
  if (fetched === undefined) return { toolCalls: [{ name: 'fetch_headlines' }] };

  const prompt = messages.map(({ text }) => text).join('\n');
  const [min = 0, max = 0] = (/(\d+) to (\d+) words/.exec(prompt) ?? []).slice(1).map(Number);
  const headlines = fetched.split('\n');
  const first = 2 * wordsOf(fetched).length - 10;
  const lengths = first >= min && first <= max ? [first] : [first, Math.round((min + max) / 2)];
  const draft = drawnOut(headlines, lengths[Math.min(counts.length, lengths.length - 1)] ?? first);
  if (counts.length >= lengths.length) return { text: draft };

  const { properties } = tools.find(({ name }) => name === 'word_count')?.parameters ?? {};
  const [argument = 'text'] = Object.keys((properties ?? {}) as JsonObject);
  return { toolCalls: [{ name: 'word_count', arguments: { [argument]: draft } }] };
};
