import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { type Endpoint, withEndpoint } from '../endpoint.js';
import { CALLS_A_TURN, loadTurn, type Route } from '../load.js';
import { NO_PEER, peerFile } from '../peers.js';
import { mustfail, node, withServer } from '../processes.js';
import { judged, notMeasured, type Target } from '../results.js';
import { inTurns } from '../turns.js';
import type { Bench, Result, Row } from '../types.js';

const env = { OPENAI_API_KEY: 'sk-not-a-real-key' };

/** `mustfail record` beside aimock in record mode. Both pass every call on, and write it to disk. */
export const recorder: Row = (bench) =>
  withEndpoint(bench, 0, (endpoint) =>
    withRecorder(bench, endpoint, (ours) =>
      withAimock(bench, endpoint, async (peer) => [
        ...(await compare(bench, endpoint, ours, peer, false)),
        ...(await compare(bench, endpoint, ours, peer, true)),
      ]),
    ),
  );

function withRecorder<T>(bench: Bench, { origin }: Endpoint, work: (route: Route) => Promise<T>): Promise<T> {
  const ready = /OPENAI_BASE_URL=(\S+)\/v1 OPENAI_API_KEY=(\S+)\n/;
  const command = mustfail('record', '--base-url', origin);
  return withServer(bench, { command, ready, env }, ([origin = '', key = '']) => work({ origin, key }));
}

function withAimock<T>(bench: Bench, { origin }: Endpoint, work: (route?: Route) => Promise<T>): Promise<T> {
  const file = peerFile(bench, '@copilotkit/aimock/dist/cli.js');
  if (!file) return work();
  const fixtures = mkdtempSync(join(bench.folder, 'aimock-'));
  const command = node(file, '--port', '0', '--record', '--provider-openai', origin, '--fixtures', fixtures);
  const ready = /listening on (http:\S+)\s/;
  return withServer(bench, { command, ready, env }, ([origin = '']) => work({ origin, key: env.OPENAI_API_KEY }));
}

async function compare(
  { rounds }: Bench,
  { origin, expecting }: Endpoint,
  ourRoute: Route,
  peerRoute: Route | undefined,
  stream: boolean,
): Promise<Result[]> {
  const turn = (route: Route | undefined) => async () =>
    route ? expecting(CALLS_A_TURN, () => loadTurn(route, stream)) : { rate: Number.NaN, ms: Number.NaN };
  const contenders = { direct: turn({ origin, key: 'none' }), ours: turn(ourRoute), peer: turn(peerRoute) };
  // The first turn warms each process up.
  await inTurns(1, contenders);
  const { direct, ours, peer } = await inTurns(rounds + 2, contenders);

  const [ourDelay, peerDelay] = [ours.ms - direct.ms, peer.ms - direct.ms];
  const beside = (what: string, [a, b]: string[], ratio: number, target: Target): Result => {
    const measure = `Recording ${stream ? 'streams' : 'JSON'}, ${what}: \`record\` ÷ aimock`;
    return peerRoute
      ? judged(measure, `${a} ÷ ${b}`, ratio, target)
      : notMeasured(measure, `${a}; aimock: ${NO_PEER}`, target);
  };
  const rates = [ours, peer].map(({ rate }) => Math.round(rate).toLocaleString('en-US'));
  const delays = [ourDelay, peerDelay].map((ms) => `${ms.toFixed(2)} ms`);
  return [
    beside('requests a second', rates, ours.rate / peer.rate, { atLeast: 2 }),
    beside('added latency', delays, ourDelay / peerDelay, { atMost: 0.5 }),
  ];
}
