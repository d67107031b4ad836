// Asks the real promptfoo about the assertions of our test, and writes down what it says for that test to compare with.
// Usage: unshare -rn node scripts/graders/promptfoo.mjs FOLDER, with Node 22 or later. FOLDER is where it was installed
// with `npm install --omit=optional promptfoo`, which is too large for CI. It tries to reach its makers even with its
// telemetry off, so this refuses to run where there is a network.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

if (Object.values(networkInterfaces()).some((addresses) => addresses.some(({ internal }) => !internal))) {
  throw new Error('Run this with no network, as under unshare -rn.');
}
Object.assign(process.env, {
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_CONFIG_DIR: mkdtempSync(join(tmpdir(), 'promptfoo-')),
  PYTHONDONTWRITEBYTECODE: '1',
});
const installed = resolve(process.argv[2], 'node_modules/promptfoo');
const { version } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
const { assertions: promptfoo } = await import(pathToFileURL(join(installed, 'dist/src/index.js')).href);

const folder = fileURLToPath(new URL('../../harness/verifiers/conventions/testing', import.meta.url));
const table = JSON.parse(readFileSync(join(folder, 'promptfoo.json'), 'utf8'));
for (const each of table.assertions) {
  const type = each.file.endsWith('.py') ? 'python' : 'javascript';
  const assertion = { type, value: `file://${join(folder, each.file)}:${each.name}`, threshold: each.threshold };
  each.passes = [];
  for (const output of table.outputs) {
    const asked = { prompt: table.vars.question, assertion, test: { vars: table.vars }, providerResponse: { output } };
    each.passes.push((await promptfoo.runAssertion(asked)).pass);
  }
}
writeFileSync(join(folder, 'promptfoo.json'), `${JSON.stringify({ ...table, version }, null, 2)}\n`);
process.exit();
