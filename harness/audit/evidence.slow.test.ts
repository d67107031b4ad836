import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { mustfail, root, scratch } from '../../test/cli.js';
import { audit, defineSpec } from '../index.js';
import { readAudit, verifyAudit } from './derive.js';
import { spec, verifierWith } from './testing/refund.js';

const verifier = verifierWith({ 'no-legacy-value': () => true });
const problemsIn = async (dir) => (await verifyAudit(dir)).findings.map(({ message }) => message).join('\n');
const linesOf = (file) => readFileSync(file, 'utf8').trim().split('\n');

async function audited(options = {}) {
  const out = scratch();
  return { out, report: await audit({ spec, verifier, out, ...options }) };
}

/** `change` gets the file's value, or the values of its lines. */
function edit(file, change) {
  const values = file.endsWith('l') ? linesOf(file).map((line) => JSON.parse(line)) : [JSON.parse(readFileSync(file))];
  change(file.endsWith('l') ? values : values[0]);
  writeFileSync(file, values.map((value) => `${JSON.stringify(value)}\r\n`).join(''));
}

it('derives the same report again, whatever the layout of the files and the words of the report', async () => {
  const { out, report } = await audited({ maxCalls: 20 });
  edit(join(out, 'evidence.jsonl'), () => {});
  edit(join(out, 'audit.json'), ({ warnings, findings, notes }) => {
    warnings[0] = findings[0].summary = notes[0].fault = 'Other words.';
  });
  expect((await readAudit(out)).report).toEqual(report);
  expect(await verifyAudit(out)).toMatchObject({ findings: [], notes: [] });
});

it.each([
  ['audit.json', (report) => Object.assign(report, { result: 'pass', derivation: 1 }), /"result" in audit\.json/],
  ['audit.json', ({ findings }) => findings.pop(), /"findings" in audit\.json/],
  ['evidence.jsonl', (lines) => lines.splice(5, 1), /evidence\.jsonl has changed/],
  ['evidence.jsonl', ([{ drawn }]) => Object.assign(drawn.controls[0], { bytes: 'x' }), /Control \w+ does not break/],
])('shows an edit of %s', async (file, change, problem) => {
  const { out } = await audited();
  edit(join(out, file), change);
  expect(await problemsIn(out)).toMatch(problem);
});

it('shows control files that were overwritten, removed or added', async () => {
  const { out } = await audited();
  const folder = join(out, 'controls/fail');
  const [first, ...others] = readdirSync(folder);
  rmSync(join(folder, first));
  for (const name of [...others, 'mine.txt']) writeFileSync(join(folder, name), spec.data.examples[0].artifact);
  expect(await problemsIn(out)).toMatch(
    new RegExp(`differ from the evidence: ${others.length} files.*\n.*missing.*${first}.*\n.*no control.*mine.txt`),
  );
});

it('still shows an edit of an audit in format 1', async () => {
  const out = scratch();
  cpSync(join(root, 'test/formats/1/audit'), out, { recursive: true });
  expect(await problemsIn(out)).toBe('');
  edit(join(out, 'audit.json'), (report) => Object.assign(report, { result: 'pass', findings: [] }));
  expect(await problemsIn(out)).toMatch(/"result".*\n"findings"/);
});

it('refuses evidence of a newer format', async () => {
  const { out } = await audited();
  edit(join(out, 'evidence.jsonl'), ([header]) => Object.assign(header, { format: 4 }));
  await expect(readAudit(out)).rejects.toThrow(/format 4/);
});

it('says that a function clause is not derived again', async () => {
  const holds = (text) => text.startsWith('Dear');
  const clauses = [{ id: 'greets', holds, violations: ['Oi, you'] }];
  const greeting = defineSpec({ id: 'greeting', clauses, examples: [{ artifact: 'Dear customer' }] });
  const { out } = await audited({ spec: greeting, verifier: holds });
  expect(await verifyAudit(out)).toMatchObject({ findings: [], notes: [expect.stringMatching(/"greets" is a func/)] });
});

it('writes the controls as files that a correct verifier gets right', async () => {
  const { out } = await audited();
  const index = linesOf(join(out, 'controls/index.jsonl')).map((line) => JSON.parse(line));
  expect(new Set(index.map((entry) => entry.expect))).toEqual(new Set(['pass', 'fail']));
  for (const { file, context, expect: verdict } of index) {
    expect(verifierWith()(readFileSync(join(out, 'controls', file), 'utf8'), context)).toBe(verdict === 'pass');
  }
});

it('holds a case in the plan and among the judged rows, and not again for each call', async () => {
  const rows = Array.from({ length: 20 }, (_, n) => ({
    artifact: `${n % 2} ${n} `.repeat(2000),
    source: `${n}`.repeat(5000),
    expect: n % 2,
  }));
  const cases = join(scratch({ 'cases.json': JSON.stringify(rows) }), 'cases.json');
  const { out, report } = await audited({
    spec: undefined,
    cases,
    skipChange: ['all'],
    repeats: 3,
    verifier: (text) => text.startsWith('1'),
  });
  expect(report.result).toBe('pass');
  expect(statSync(join(out, 'evidence.jsonl')).size).toBeLessThan(statSync(cases).size * 2.2);
  expect(await problemsIn(out)).toBe('');
});

it('replaces a finished run of the same audit, and nothing else', async () => {
  const { out } = await audited();
  await expect(audit({ spec, verifier, out, seed: 2 })).rejects.toThrow(/different plan \(it differs in: seed\)/);
  await expect(audit({ spec, verifier, out: scratch({ 'controls/mine.txt': '' }) })).rejects.toThrow(/already holds/);
  expect((await audit({ spec, verifier: verifierWith(), out })).result).toBe('pass');
  expect(await problemsIn(out)).toBe('');
});

it("keeps the earlier evidence, and leaves the user's own files where they are", async () => {
  const { out } = await audited();
  writeFileSync(join(out, 'controls/fail/mine.txt'), 'mine');
  await audit({ spec, verifier: verifierWith(), out });
  expect(readFileSync(join(out, 'controls/fail/mine.txt'), 'utf8')).toBe('mine');
  expect(await problemsIn(join(out, 'previous/1'))).toBe('');

  const other = scratch({ lock: 'my notes' });
  await expect(audit({ spec, verifier, out: other })).rejects.toThrow(/lock is not mustfail's/);
  expect(readFileSync(join(other, 'lock'), 'utf8')).toBe('my notes');
});

describe('an audit that is killed', () => {
  const check = (lacks) => `
    import { appendFileSync, readFileSync } from 'node:fs';
    export default async (text) => {
      appendFileSync('calls', '.');
      const { length } = readFileSync('calls');
      if (length === 6) await new Promise(() => {});
      if (length === 12) await new Promise(() => process.kill(parseInt(readFileSync('kept/lock')), 'SIGKILL'));
      return text.includes('Dear') && (${lacks} || !text.includes('idiot'));
    }`;
  const files = {
    'check.mjs': check(true),
    'spec.yaml':
      'id: note\nclauses: [{ id: greets, contains: Dear }, { id: calm, excludes: idiot }]\nexamples: [{ artifact: Dear reader }]',
  };
  const args = 'audit --verifier check.mjs --spec spec.yaml --concurrency 2 --json --out kept'.split(' ');

  async function killed() {
    const cwd = scratch(files);
    expect((await mustfail(args, { cwd })).signal).toBe('SIGKILL');
    expect(existsSync(join(cwd, 'kept/audit.json'))).toBe(false);
    expect((await verifyAudit(join(cwd, 'kept'))).result).toBe('inconclusive');
    return cwd;
  }

  it('resumes, and repeats only the two calls that were under way', async () => {
    const cwd = await killed();
    const resumed = await mustfail(args, { cwd });
    expect([resumed.code, resumed.stderr]).toEqual([1, expect.stringContaining('Resuming')]);
    expect(statSync(join(cwd, 'calls')).size).toBe(JSON.parse(resumed.stdout).calls + 2);
    expect(await problemsIn(join(cwd, 'kept'))).toBe('');
    expect((await mustfail(args, { cwd })).stdout).toBe(resumed.stdout);
  });

  it('starts afresh if a variable that its verifier names has changed', async () => {
    const cwd = await killed();
    const { stdout } = await mustfail(args, { cwd, env: { IDIOT: 'allowed' } });
    expect(statSync(join(cwd, 'calls')).size).toBe(JSON.parse(stdout).calls + 12);
  });

  it('starts afresh if its verifier has been edited', async () => {
    const cwd = await killed();
    writeFileSync(join(cwd, 'check.mjs'), check(false));
    const { code, stdout } = await mustfail(args, { cwd });
    expect([code, statSync(join(cwd, 'calls')).size]).toEqual([0, JSON.parse(stdout).calls + 12]);
  });
});

it('never answers from what a service said before the audit was cut short', async () => {
  const [state, stop] = [{ calls: 0, isOn: true }, new AbortController()];
  const server = createServer(async (request, response) => {
    const { artifact } = await json(request);
    if (++state.calls === 40) stop.abort();
    response.end(String(!state.isOn || (artifact.includes('Dear') && !artifact.includes('idiot'))));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const clauses = [
    { id: 'greets', contains: 'Dear' },
    { id: 'calm', excludes: 'idiot' },
  ];
  const note = defineSpec({ id: 'note', clauses, examples: [{ artifact: 'Dear reader' }] });
  const request = { url: `http://127.0.0.1:${server.address().port}`, spec: note, out: scratch() };
  await audit({ ...request, signal: stop.signal });
  state.isOn = false;
  expect((await audit(request)).clauses.map(({ status }) => status)).toEqual(['blind', 'blind']);
  expect(existsSync(join(request.out, 'previous/1/evidence.jsonl'))).toBe(true);
});
