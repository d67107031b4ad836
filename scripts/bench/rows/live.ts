import { outputOf, program } from '../processes.js';
import { reported, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

const ARTIFACTS = {
  items: '2,000 wrong items',
  blob: 'a 10 KB hex blob under a look-ahead',
  text: '1 MB of text',
};

export const live: Row = async (bench) => {
  const { seconds } = await inTurns(bench.rounds, {
    seconds: async () => JSON.parse(await outputOf(bench, program('live-artifacts'))) as Record<string, number>,
  });
  return Object.entries(ARTIFACTS).map(([name, what]) =>
    reported(`\`gate.verify\` on ${what}`, '', secondsText(seconds[name] ?? Number.NaN)),
  );
};
