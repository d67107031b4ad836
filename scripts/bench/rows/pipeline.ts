import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { packageRoot } from '../../../harness/base/package.js';
import { readLedger } from '../../../ledger/ledger-file.js';
import { withEndpoint } from '../endpoint.js';
import { type Command, mustfail, timed } from '../processes.js';
import { judged, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Result, Row } from '../types.js';

const PYTHON = `import json, os, urllib.request
def check(text): return "answer" in text and "guarantee" not in text
def send(text): urllib.request.urlopen(os.environ["MAIL"], text.encode())
body = json.dumps({"model": "bench", "messages": []}).encode()
reply = json.load(urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body))
text = reply["choices"][0]["message"]["content"]
if check(text): send(text)
`;

const NODE = `const check = (text) => text.includes('answer') && !text.includes('guarantee');
const send = (text) => fetch(process.env.MAIL, { method: 'POST', body: text });
const body = JSON.stringify({ model: 'bench', messages: [] });
const reply = await (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body })).json();
const text = reply.choices[0].message.content;
if (check(text)) send(text);
`;

const SPEC = {
  id: 'answer',
  clauses: [
    { id: 'topic', contains: 'answer' },
    { id: 'promise', excludes: 'guarantee' },
  ],
  examples: [{ artifact: 'An answer.' }],
};

const AGENTS: [name: string, file: string, source: string, runner: Command][] = [
  ['Python', 'agent.py', PYTHON, ['python3']],
  ['Node', 'agent.mjs', NODE, [process.execPath]],
  ['tsx', 'agent.mts', NODE, [join(packageRoot, 'node_modules/.bin/tsx')]],
];

/** The whole command, with its own start and its ledger, is shared out among the runs that started the program. */
export const pipeline: Row = (bench) =>
  withEndpoint(bench, 0, async ({ origin }) => {
    const results: Result[] = [];
    const mail = createServer((request, response) => request.resume().on('end', () => response.end())).unref();
    await once(mail.listen(0, '127.0.0.1'), 'listening');
    const MAIL = `http://127.0.0.1:${(mail.address() as AddressInfo).port}/mail`;
    for (const [name, file, source, runner] of AGENTS) {
      const folder = mkdtempSync(join(bench.folder, 'pipeline-'));
      const hooks = { verifier: `${file}#check`, sink: { http: 'POST */mail' }, env: { MAIL } };
      const definition = { command: `${runner.join(' ')} ${file}`, spec: 'spec.json', ...hooks };
      writeFileSync(join(folder, file), source);
      writeFileSync(join(folder, 'spec.json'), JSON.stringify(SPEC));
      writeFileSync(join(folder, 'pipeline.json'), JSON.stringify(definition));
      const { hooked, bare } = await inTurns(bench.rounds, {
        async hooked() {
          const out = mkdtempSync(join(bench.folder, 'out-'));
          const flags = ['--pipeline', join(folder, 'pipeline.json'), '--base-url', origin, '--out', out];
          const { seconds } = await timed(bench, mustfail('run', ...flags));
          const { total, runs } = readLedger(out);
          if (runs[0]?.traffic?.boundary !== 'sandbox')
            throw new Error('This row needs a sandbox. Install bubblewrap.');
          return { seconds: seconds / total.measured.n };
        },
        bare: () => timed(bench, [...runner, join(folder, file)], { env: { OPENAI_BASE_URL: `${origin}/v1`, MAIL } }),
      });
      const medians = `${secondsText(hooked.seconds)} − ${secondsText(bare.seconds)}`;
      const measure = `\`run --pipeline\`: time added to each run of a program in ${name}, with the sandbox`;
      results.push(judged(measure, medians, hooked.seconds - bare.seconds, { atMost: 0.3, unit: ' s' }));
    }
    mail.close();
    return results;
  });
