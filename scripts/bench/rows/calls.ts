import { CALLS_A_RUN, runsAgainst, withEndpoint } from '../endpoint.js';
import { program, timed } from '../processes.js';
import { obstacleToPromptfoo, timePromptfoo } from '../promptfoo.js';
import { judged, notMeasured, reported, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Bench, Row } from '../types.js';

/** The default of both tools. */
const CONCURRENCY = 4;

/** At this size start-up still counts, so `run` is held against the SDK alone. */
export const calls: Row = async (bench) => {
  const { run, bare, peer } = await timeCalls(bench, 1000);
  const measure = '1,000 model calls: promptfoo ÷ `run`';
  return [
    judged('1,000 model calls: `run` ÷ a bare SDK loop', ratioText(run, bare), run / bare, { atMost: 2 }),
    ...(typeof peer === 'number' ? [reported(measure, ratioText(peer, run), `${(peer / run).toFixed(2)}×`)] : []),
  ];
};

/** At this size the cost of each call decides, so `run` is held against promptfoo. */
export const manyCalls: Row = async (bench) => {
  const { run, bare, peer } = await timeCalls(bench, 10_000);
  const [measure, target] = ['10,000 model calls: promptfoo ÷ `run`', { atLeast: 5 }];
  return [
    typeof peer === 'number'
      ? judged(measure, ratioText(peer, run), peer / run, target)
      : notMeasured(measure, `promptfoo: ${peer}`, target),
    reported('10,000 model calls: `run` ÷ a bare SDK loop', ratioText(run, bare), `${(run / bare).toFixed(2)}×`),
  ];
};

/** Seconds for the same number of calls through `run`, the SDK alone and promptfoo, or why promptfoo cannot be run. */
function timeCalls(bench: Bench, count: number): Promise<{ run: number; bare: number; peer: number | string }> {
  const runs = count / CALLS_A_RUN;
  return withEndpoint(bench, 0, async (endpoint) => {
    const { origin, expecting } = endpoint;
    const obstacle = await obstacleToPromptfoo(bench);
    const { run, bare, peer } = await inTurns(bench.rounds, {
      run: () => expecting(count, () => timed(bench, runsAgainst(bench, endpoint, runs, CONCURRENCY))),
      bare: () => expecting(count, () => timed(bench, program('sdk-loop', origin, `${runs}`, `${CONCURRENCY}`))),
      peer: async () =>
        obstacle
          ? { seconds: Number.NaN }
          : expecting(count, () => timePromptfoo(bench, { origin, cases: count, concurrency: CONCURRENCY })),
    });
    return { run: run.seconds, bare: bare.seconds, peer: obstacle ?? peer.seconds };
  });
}

function ratioText(above: number, below: number): string {
  return `${secondsText(above)} ÷ ${secondsText(below)}`;
}
