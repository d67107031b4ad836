import { CALLS_A_RUN, runsAgainst, withEndpoint } from '../endpoint.js';
import { timed } from '../processes.js';
import { judged, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

const [RUNS, CONCURRENCY, DELAY_MS] = [640, 32, 200];
/** If nothing but the endpoint took any time. */
const IDEAL_SECONDS = ((RUNS / CONCURRENCY) * CALLS_A_RUN * DELAY_MS) / 1000;

export const concurrency: Row = (bench) =>
  withEndpoint(bench, DELAY_MS, async (endpoint) => {
    const { run } = await inTurns(bench.rounds, {
      run: () =>
        endpoint.expecting(RUNS * CALLS_A_RUN, () => timed(bench, runsAgainst(bench, endpoint, RUNS, CONCURRENCY))),
    });
    const measure = `${RUNS} runs, ${CONCURRENCY} at a time, ${DELAY_MS} ms a call: \`run\` ÷ the ideal`;
    const medians = `${secondsText(run.seconds)} ÷ ${secondsText(IDEAL_SECONDS)}`;
    return [judged(measure, medians, run.seconds / IDEAL_SECONDS, { atMost: 1.15 })];
  });
