import { CALLS_A_RUN, runsAgainst, withEndpoint } from '../endpoint.js';
import { program, timed } from '../processes.js';
import { obstacleToPromptfoo, timePromptfoo } from '../promptfoo.js';
import { judged, notMeasured, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

const CALLS = 1000;
const RUNS = CALLS / CALLS_A_RUN;
/** The default of both tools. */
const CONCURRENCY = 4;

/** The same number of model calls through `run`, through the SDK alone, and through promptfoo. */
export const calls: Row = (bench) =>
  withEndpoint(bench, 0, async (endpoint) => {
    const { origin, expecting } = endpoint;
    const obstacle = await obstacleToPromptfoo(bench);
    const { run, bare, peer } = await inTurns(bench.rounds, {
      run: () => expecting(CALLS, () => timed(bench, runsAgainst(bench, endpoint, RUNS, CONCURRENCY))),
      bare: () => expecting(CALLS, () => timed(bench, program('sdk-loop', origin, `${RUNS}`, `${CONCURRENCY}`))),
      peer: async () =>
        obstacle
          ? { seconds: Number.NaN }
          : expecting(CALLS, () => timePromptfoo(bench, { origin, cases: CALLS, concurrency: CONCURRENCY })),
    });

    const [ours, theirs, alone] = [run, peer, bare].map(({ seconds }) => secondsText(seconds));
    const [measure, target] = ['1,000 model calls: promptfoo ÷ `run`', { atLeast: 5 }];
    return [
      obstacle
        ? notMeasured(measure, `promptfoo: ${obstacle}`, target)
        : judged(measure, `${theirs} ÷ ${ours}`, peer.seconds / run.seconds, target),
      judged('1,000 model calls: `run` ÷ a bare SDK loop', `${ours} ÷ ${alone}`, run.seconds / bare.seconds, {
        atMost: 2,
      }),
    ];
  });
