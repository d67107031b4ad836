import { outputOf, program } from '../processes.js';
import { reported } from '../results.js';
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
