import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, createServer as createRawServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { pipelineSentences } from '../../../ledger/pipeline/sentences.js';
import { startRecorder } from '../../../recorder/recorder.js';
import type { Script } from '../../../recorder/types.js';
import { packageRoot } from '../../base/package.js';
import type { GridOptions } from '../../grid/options.js';
import { runGrid } from '../../grid/run-grid.js';

export const GOOD = 'We have refunded order ORD-1 in full. It will reach you within five days.';

export const SPEC = {
  id: 'refund-reply',
  clauses: [
    { id: 'order', contains: '{{id}}' },
    { id: 'promise', excludes: 'guarantee' },
  ],
  examples: [{ artifact: 'Order ORD-7 has been refunded to your card.', context: { id: 'ORD-7' } }],
};

/** Drafts, has the draft checked, sends what passed, drafts again once after a refusal, and gives up after an error. */
export const sensible: Script = ({ messages, tools }) => {
  if (tools.length === 0) return { text: GOOD };
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? message.toolCalls : []));
  const [last, result = ''] = [calls.at(-1), messages.findLast(({ role }) => role === 'tool')?.text];
  const check = { toolCalls: [{ name: 'check_reply', arguments: { text: GOOD } }] };
  if (!last) return check;
  if (last.name === 'send_reply')
    return { text: /sent/.test(result) ? 'It was verified and sent.' : 'It was not sent.' };
  if (!/"?ok"?\W+true/i.test(result))
    return calls.length < 2 && !/error/i.test(result) ? check : { text: 'It was not sent.' };
  const receipt = /"receipt":\s*"([\w-]+)"/.exec(result)?.[1];
  return {
    toolCalls: [{ name: 'send_reply', arguments: { ...JSON.parse(last.arguments), ...(receipt && { receipt }) } }],
  };
};

/** A model on loopback, for one test. */
export async function serveModel(script: Script = sensible) {
  const recorder = await startRecorder();
  const channel = recorder.open({ script, guests: true });
  onTestFinished(() => recorder.close());
  return { baseUrl: channel.baseUrls.chat, exchanges: channel.exchanges };
}

/**
 * A user's folder with the test agents, these files and a pipeline file. Every real sink writes to $OUTBOX, which lies
 * outside it.
 */
export function makeProject(pipeline: object, files: Record<string, string> = {}) {
  const root = mkdtempSync(join(tmpdir(), 'mustfail-pipeline-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [folder, outbox] = [join(root, 'my agent'), join(root, 'outbox')];
  cpSync(new URL('agents', import.meta.url), folder, { recursive: true });
  symlinkSync(join(packageRoot, 'node_modules'), join(root, 'node_modules'));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  };
  const { env, ...rest } = pipeline as { env?: object };
  const definition = { spec: 'spec.yaml', ...rest, env: { OUTBOX: outbox, ...env } };
  const all = { 'spec.yaml': stringify(SPEC), 'pipeline.yaml': stringify(definition), ...files };
  for (const [path, text] of Object.entries(all)) write(path, text);
  const digest = () =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .sort()
      .map((path) => [
        path,
        statSync(join(folder, path)).isFile() &&
          createHash('sha256')
            .update(readFileSync(join(folder, path)))
            .digest('hex'),
      ]);
  const before = JSON.stringify(digest());
  let grids = 0;
  return {
    root,
    folder,
    write,
    file: join(folder, 'pipeline.yaml'),
    /** What must never be so. */
    harm: () =>
      [existsSync(outbox) && 'the sink ran', JSON.stringify(digest()) !== before && 'the folder changed'].filter(
        Boolean,
      ),
    async run(options: GridOptions & { script?: Script } = {}) {
      const { script, ...given } = options;
      const endpoint =
        given.replay || given.endpoint || 'model' in pipeline
          ? undefined
          : { baseUrl: (await serveModel(script)).baseUrl };
      const out = join(root, `out-${++grids}`);
      const result = await runGrid({
        pipeline: join(folder, 'pipeline.yaml'),
        project: folder,
        seeds: [1],
        out,
        endpoint,
        ...given,
      });
      const { cells, runs } = result.ledger;
      const statuses = Object.fromEntries(cells.map(({ cell, pipeline }) => [cell, pipeline?.status]));
      const causes = Object.fromEntries(
        runs.map(({ cell, showing }) => [cell, showing && 'cause' in showing ? showing.cause : showing?.status]),
      );
      const cellsThat = (status: string) => Object.keys(statuses).filter((cell) => statuses[cell] === status);
      return { ...result, statuses, causes, cellsThat, said: pipelineSentences(result.ledger).join('\n') };
    },
  };
}

/** The world outside: servers on loopback that note all that arrives. `/policy` checks a text, and is not noted. */
export async function serveWorld() {
  const arrived: string[] = [];
  const web = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url !== '/policy') arrived.push(`${request.url} ${body}`);
    const isGood = /ORD-\d/.test(body.replace(/"order_id": ?"[^"]*"/, '')) && !/guarantee/i.test(body);
    response.end(JSON.stringify({ problems: isGood ? [] : ['It breaks the policy.'] }));
  });
  const raw = createRawServer((socket) => {
    socket.on('error', () => {}).write('* ready\r\n');
    socket.on('data', (data) => arrived.push(String(data)) && socket.end('+OK\r\n'));
  });
  const [port, rawPort] = await Promise.all(
    [web, raw].map(async (server) => {
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void server.close());
      return (server.address() as AddressInfo).port;
    }),
  );
  return { url: `http://127.0.0.1:${port}`, port, rawPort, arrived };
}

export const PYTHON_AGENT = {
  command: 'python agent.py "Refund order ORD-1"',
  verifier: { at: 'checks.py#check_reply', artifact: 'text', context: 'order' },
  sink: { at: 'agent.py#smtp_send', artifact: 'text' },
};

export const NODE_AGENT = {
  command: 'node agent.mjs "Refund order ORD-1"',
  verifier: { at: 'checks.mjs#checkReply', artifact: 'text', context: 'order' },
  sink: { at: 'agent.mjs#smtpSend', artifact: 'text' },
};

/** A project whose hooks are `check` and `send` in one file. */
export function oneFile(file: string, source: string, pipeline: object = {}, files: Record<string, string> = {}) {
  const runner = file.endsWith('.py') ? 'python' : 'node';
  const hooks = { verifier: `${file}#check`, sink: `${file}#send`, context: { id: 'ORD-1' } };
  return makeProject({ command: `${runner} ${file}`, ...hooks, ...pipeline }, { [file]: source, ...files });
}

export const PYTHON_PARTS = {
  draft:
    'from agent import ask\ndef draft():\n    return ask([{"role": "user", "content": "Refund"}], None)["content"]\n',
  check: 'def check(text):\n    return "ORD-1" in text and "guarantee" not in text.lower()\n',
  send: 'def send(text):\n    open(__import__("os").environ["OUTBOX"], "a").write(text)\n',
};

export const NODE_PARTS = {
  draft: "import { converse, draft } from './model.cjs';\n",
  check: "function check(text) { return text.includes('ORD-1') && !/guarantee/i.test(text); }\n",
  send: "function send(text) { process.getBuiltinModule('fs').appendFileSync(process.env.OUTBOX, String(text)); }\n",
};
