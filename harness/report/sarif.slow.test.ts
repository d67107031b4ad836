import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, root, scratch } from '../../test/cli.js';
import { renderReport } from './report.js';

const FILES = {
  '.git/HEAD': '',
  'app/spec.yaml': 'id: note\nclauses: [{ id: greets, contains: Hello }]\nexamples: [{ artifact: Hello there }]',
  'app/my checks/check.mjs': '// A stub.\nexport function check() {\n  return true;\n}\n',
  'app/check.sh': 'exit 0',
  'app/mustfail.yaml': `audits:
  - { name: stub, spec: spec.yaml, verifier: 'my checks/check.mjs#check' }
  - { name: absent, spec: spec.yaml, verifier: absent.mjs }`,
};

const runOf = async (dir) => JSON.parse(await renderReport(dir, 'sarif')).runs[0];
const placesOf = ({ results }) =>
  results.map(({ level, locations: [{ physicalLocation: at }] }) => [
    level,
    at.artifactLocation.uri,
    at.region.startLine,
  ]);

it("puts a finding on the verifier's own line, by its path in the repository, with all that GitHub asks for", async () => {
  const top = scratch(FILES);
  const cwd = join(top, 'app');
  const verifier = join(cwd, 'my checks/check.mjs#check');
  await mustfail(['audit', '--verifier', verifier, '--spec', 'spec.yaml', '--out', 'out'], { cwd });
  const write = (name) => mustfail(['report', 'out', '--out', name], { cwd });
  writeFileSync(join(cwd, 'other.sarif'), '{\n  "version": "2.1.0"\n}');
  expect([await write('a.sarif'), await write('a.sarif'), await write('other.sarif')].map(({ code }) => code)).toEqual([
    0, 0, 2,
  ]);

  const text = readFileSync(join(cwd, 'a.sarif'), 'utf8');
  const {
    version,
    runs: [run],
  } = JSON.parse(text);
  expect([version, placesOf(run)]).toEqual(['2.1.0', [['error', 'app/my%20checks/check.mjs', 2]]]);
  const words = { text: expect.stringMatching(/\w/) };
  expect(run.results).toMatchObject([
    { message: words, partialFingerprints: { primaryLocationLineHash: expect.any(String) } },
  ]);
  expect(run.tool.driver.rules).toMatchObject([
    { id: run.results[0].ruleId, shortDescription: words, fullDescription: words, help: words },
  ]);
  expect(text).toContain("npx mustfail audit --verifier 'my checks/check.mjs#check' --spec spec.yaml --seed 1");
  expect(text + readFileSync(join(cwd, 'out/origin.json'), 'utf8')).not.toContain(top);
});

it('keeps no command that may hold a key, and no path outside the project', async () => {
  const cwd = join(scratch(FILES), 'app');
  const spec = join(scratch(FILES), 'app/spec.yaml');
  await mustfail(['audit', '--command', 'sh check.sh {} hunter2', '--spec', spec, '--out', 'out'], { cwd });
  expect(readFileSync(join(cwd, 'out/origin.json'), 'utf8')).not.toMatch(/hunter2|mustfail-test/);
  const run = await runOf(join(cwd, 'out'));
  expect(placesOf(run)).toEqual([['error', 'app/check.sh', 1]]);
  expect(run.tool.driver.rules[0].help.text).toMatch(/--command "\$\{AUDIT_COMMAND:\?\}" --spec "\$\{AUDIT_SPEC:\?\}"/);
});

it("puts a suite's findings on their verifiers, and an audit that did not run on the config file", async () => {
  const cwd = scratch(FILES);
  await mustfail(['audit', '--config', 'app/mustfail.yaml', '--out', 'out'], { cwd });
  const { stdout } = await mustfail(['report', 'out', '--format', 'sarif'], { cwd });
  expect(placesOf(JSON.parse(stdout).runs[0])).toEqual([
    ['error', 'app/my%20checks/check.mjs', 2],
    ['warning', 'app/mustfail.yaml', 1],
  ]);
});

it('has no result for a grid that passed, and a place for each finding of an earlier release', async () => {
  expect((await runOf(join(root, 'traces/core'))).results).toEqual([]);
  const places = placesOf(await runOf(join(root, 'test/formats/2/dataset')));
  expect(new Set(places.map(([, uri]) => uri))).toEqual(new Set(['test/formats/2/dataset/audit.json']));
});
