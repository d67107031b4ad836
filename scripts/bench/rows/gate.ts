import { outputOf, program } from '../processes.js';
import { judged, reported, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

type Figures = Record<'verify' | 'deliver' | 'calls', number>;

export const gate: Row = async (bench) => {
  const { loop } = await inTurns(bench.rounds, {
    loop: async () => JSON.parse(await outputOf(bench, program('gate-loop'))) as Figures,
  });
  const medians = `${loop.calls.toFixed(1)} verifier calls a delivery; \`gate.deliver\` adds ${loop.deliver.toFixed(0)} µs`;
  return [reported('`gate.verify`, default guards, `order-draft`', medians, `${loop.verify.toFixed(0)} µs`)];
};

export const service: Row = async (bench) => {
  const [runtime = '', ...script] = program('gate-service');
  const figuresOf = async <T>(what: string): Promise<T> =>
    JSON.parse(await outputOf(bench, [runtime, '--expose-gc', ...script, what]));
  const { slow } = await inTurns(bench.rounds, {
    slow: () => figuresOf<Record<'alone' | 'concurrent' | 'background', number>>('slow'),
  });
  const { early, late } = await figuresOf<Record<'early' | 'late', number>>('memory');
  return [
    judged('A delivery with a one-second verifier, `concurrency: 16`', secondsText(slow.concurrent), slow.concurrent, {
      atMost: 2.5,
      unit: ' s',
    }),
    judged(
      'The slowest delivery with background rounds ÷ the verifier alone',
      `${secondsText(slow.background)} ÷ ${secondsText(slow.alone)}`,
      slow.background / slow.alone,
      { atMost: 1.05 },
    ),
    judged(
      "A gate's heap over 100,000 verifications: the last 10,000 ÷ the second",
      `${late.toFixed(1)} MiB ÷ ${early.toFixed(1)} MiB`,
      late / early,
      { atMost: 1.1 },
    ),
  ];
};
