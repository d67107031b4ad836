// Throughput and added latency of `mustfail record`, beside direct calls and, if given, aimock in record mode.
// Usage: npm run build && npx tsx scripts/bench-recorder.ts [FOLDER of an installed @copilotkit/aimock]
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Pool } from 'undici';
import { builtFile } from '../harness/base/package.js';
import { scriptedResponse } from '../recorder/scripted/model.js';

const [ROUNDS, WARM_UP, REQUESTS, SINGLES, AT_ONCE] = [5, 500, 600, 100, 16];
const aimock = process.argv[2];
const folder = mkdtempSync(join(tmpdir(), 'mustfail-bench-'));
const children: ChildProcess[] = [];

const [whole, streamed] = [false, true].map((stream) =>
  scriptedResponse(() => ({ text: 'A short answer. '.repeat(10) }), {
    wire: 'chat',
    request: { path: '', body: JSON.stringify({ model: 'm', stream }) },
  }),
);
let reached = 0;
const endpoint = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  let body = '';
  request.on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', () => {
    const reply = body.includes('"stream":true') ? streamed : whole;
    reached++;
    response.writeHead(200, reply?.headers).end(reply?.body);
  });
});
await once(endpoint.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}`;

interface Route {
  name: string;
  pool: Pool;
  key: string;
}

/** Starts a proxy, and reads its address and any token from what it prints. */
async function startProxy(name: string, args: string[], ready: RegExp): Promise<Route> {
  const child = spawn(process.execPath, args, { cwd: folder, env: { OPENAI_API_KEY: 'sk-not-a-real-key' } });
  children.push(child);
  const [, url = '', key = 'none'] = await new Promise<RegExpExecArray>((found, failed) => {
    let output: string | undefined = '';
    const read = (chunk: Buffer): void => {
      if (output === undefined) return;
      output += chunk;
      const match = ready.exec(output);
      if (!match) return;
      output = undefined;
      found(match);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('exit', () => failed(new Error(`${name} did not start: ${output}`)));
  });
  return { name, pool: new Pool(url), key };
}

let sent = 0;

/** Each prompt is new, so that no proxy can answer from what it has recorded. */
async function callMs({ name, pool, key }: Route, stream: boolean): Promise<number> {
  const start = performance.now();
  const { statusCode, body } = await pool.request({
    path: '/v1/chat/completions',
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'gpt-4o', stream, messages: [{ role: 'user', content: `Question ${++sent}.` }] }),
  });
  const text = await body.text();
  if (statusCode !== 200 || !text.includes('short')) throw new Error(`${name} answered ${statusCode}: ${text}`);
  return performance.now() - start;
}

async function perSecond(route: Route, stream: boolean, count: number): Promise<number> {
  const start = performance.now();
  let left = count;
  const lane = async (): Promise<void> => {
    while (left-- > 0) await callMs(route, stream);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return count / ((performance.now() - start) / 1000);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

async function compare(routes: Route[], stream: boolean): Promise<void> {
  const results = routes.map((route) => ({ route, rates: [] as number[], times: [] as number[] }));
  for (const route of routes) await perSecond(route, stream, WARM_UP);
  // The routes take turns, so that a busy moment on the machine falls on all of them.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { route, rates, times } of results) {
      rates.push(await perSecond(route, stream, REQUESTS));
      for (let single = 0; single < SINGLES; single++) times.push(await callMs(route, stream));
    }
  }
  const direct = median(results[0]?.times ?? []);
  for (const { route, rates, times } of results) {
    const figures = `${median(rates).toFixed(0).padStart(6)} requests/s, ${(median(times) - direct).toFixed(2)} ms added`;
    console.log(`${stream ? 'stream' : 'JSON  '}  ${route.name.padEnd(8)} ${figures}`);
  }
}

try {
  const record = [builtFile('harness/cli/main.js'), 'record', '--base-url', origin];
  const routes = [
    { name: 'direct', pool: new Pool(origin), key: 'none' },
    await startProxy('mustfail', record, /OPENAI_BASE_URL=(\S+)\/v1 OPENAI_API_KEY=(\S+)\n/),
  ];
  if (aimock) {
    const args = [resolve(aimock, 'dist/cli.js'), '--port', '0', '--record', '--provider-openai', origin, '-f', folder];
    routes.push(await startProxy('aimock', args, /listening on (http:\S+)/));
  }
  for (const stream of [false, true]) await compare(routes, stream);
  if (reached !== sent) throw new Error(`Only ${reached} of ${sent} requests reached the endpoint.`);
  await Promise.all(routes.map(({ pool }) => pool.close()));
} finally {
  await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
  endpoint.close().closeAllConnections();
  rmSync(folder, { recursive: true, force: true });
}
