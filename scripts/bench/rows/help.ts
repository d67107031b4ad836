import { mustfail, node, timed } from '../processes.js';
import { judged, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

export const help: Row = async (bench) => {
  const { ours, empty } = await inTurns(bench.rounds * 7, {
    ours: () => timed(bench, mustfail('--help')),
    empty: () => timed(bench, node('-e', '')),
  });
  const medians = `${secondsText(ours.seconds)} ÷ ${secondsText(empty.seconds)}`;
  return [judged('`mustfail --help` ÷ an empty Node process', medians, ours.seconds / empty.seconds, { atMost: 3 })];
};
