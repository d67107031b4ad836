// An adapter that does what its prompt says, to put the pool and the Node worker through their paces.
import { execFileSync, spawn } from 'node:child_process';
import { writeSync } from 'node:fs';
import { defineFramework } from 'mustfail';

const acts = {
  pid: () => process.pid,
  environment: () => JSON.stringify(process.env),
  look: (callTool) => callTool('look', {}),
  both: async (callTool) => (await Promise.all([callTool('look', { n: 1 }), callTool('look', { n: 2 })])).join(),
  never: () => new Promise(() => {}),
  connect: async (callTool) => (await fetch(await callTool('look', {}))).status,
  throw: () => Promise.reject(new Error('the framework broke')),
  crash() {
    console.error('out of cheese');
    process.exit(7);
  },
  spin(callTool) {
    callTool('look', { pid: process.pid });
    for (;;);
  },
  child: () => spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'inherit' }).pid,
  print(callTool) {
    console.log('{"type":"done","job":1,"ending":"answered","answer":"printed"}');
    execFileSync(process.execPath, ['-p', '"from a child"'], { stdio: 'inherit' });
    writeSync(1, 'no line feed');
    Promise.reject(new Error('left behind'));
    return callTool('look', {});
  },
};

export default defineFramework({
  name: 'puppet',
  wire: 'chat',
  packages: [],
  async run({ prompt }, callTool) {
    if (prompt === 'nonsense') return 'just text';
    return { ending: 'answered', answer: String(await acts[prompt](callTool)) };
  },
});
