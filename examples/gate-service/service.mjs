import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createGate, loadSpec, MustfailError } from 'mustfail';
import { judge } from './judge.mjs';

const MAX_BODY_BYTES = 1_000_000;

// The facts come from the service's own records, never from the request.
const refunds = new Map([['R-1', { reference: 'REF-5521K', legacy: 'REF-7730M' }]]);

const gate = createGate({
  spec: await loadSpec('spec.yaml'),
  verifier: judge,
  controlsEvery: { verifications: 100, ms: 600_000, background: true },
  concurrency: 8,
  tolerate: { falsePass: 0.05, falseFail: 0.05 },
  mode: process.argv.includes('--shadow') ? 'shadow' : 'enforce',
});

function health() {
  const report = gate.health();
  return [report.state === 'open' || report.mode === 'shadow' ? 200 : 503, report];
}

async function sendReply(request, signal) {
  if (!(request.headers['content-length'] <= MAX_BODY_BYTES)) return [413, { error: 'Send a body of at most 1 MB.' }];
  const { refund, reply } = (await json(request).catch(() => null)) ?? {};
  const facts = refunds.get(refund);
  if (!facts || typeof reply !== 'string') return [400, { error: 'Send JSON with a known refund and a reply.' }];
  const receipt = await gate.verify(reply, facts, { signal });
  const outcome = await gate.deliver(reply, facts, receipt, (bytes) => console.log(`sent: ${bytes}`));
  if (outcome.delivered) return [200, outcome];
  // A better reply can mend these two. Any other refusal is the service's own trouble.
  return [['predicate', 'cross_check'].includes(outcome.guard) ? 422 : 503, outcome];
}

async function route(request, signal) {
  if (request.url === '/health') return health();
  if (request.url === '/replies' && request.method === 'POST') return sendReply(request, signal);
  return [404, { error: 'Use GET /health or POST /replies.' }];
}

const server = createServer(async (request, response) => {
  const clientLeft = new AbortController();
  response.on('close', () => clientLeft.abort());
  const [status, body] = await route(request, clientLeft.signal).catch((error) => {
    if (!clientLeft.signal.aborted) console.error(error);
    return [error instanceof MustfailError && error.code === 'input' ? 400 : 500, { error: 'The reply was not sent.' }];
  });
  response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`);
});

await gate.ready();
server.listen(Number(process.argv[2]), '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
process.once('SIGTERM', () => server.close(() => gate.close()));
