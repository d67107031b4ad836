import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { generateKeys } from '../../harness/gate/signing/keys.js';
import { deriveLedger, verifyLedger } from '../../harness/index.js';
import { mustfail, scratch } from '../../test/cli.js';
import { writeLedger } from '../ledger-file.js';
import { writeTerms } from '../terms.js';
import { copyOf, editJson, editText, editTrace, findingsOf, record, reseal, traceFile } from '../testing/evidence.js';
import { checkQuoted, quotedTables } from './tables.js';

const RUN = 'stub_control/openai-s1';
let evidence;
beforeAll(async () => {
  evidence = await record('--cells', 'stub_named,stub_control', '--frameworks', 'openai', '--seeds', '2');
});
const edited = async (change) => {
  const dir = copyOf(evidence);
  await change(dir);
  return dir;
};
const ledgerIn = (dir) => join(dir, 'ledger.json');

describe('an untouched folder', () => {
  it('passes elsewhere, with CRLF line ends, another layout and the litter of a killed run', async () => {
    const dir = copyOf(evidence);
    editText(ledgerIn(dir), (text) =>
      JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).reverse()), null, 1),
    );
    editText(join(dir, 'ledger.md'), (text) => `${text.replaceAll(' | ', '   |  ')}\nA note of our own, from 2026.\n`);
    for (const file of readdirSync(dir, { recursive: true }).filter((name) => name.includes('.'))) {
      editText(join(dir, file), (text) => text.replaceAll('\n', '\r\n'));
    }
    writeFileSync(`${traceFile(dir, RUN)}.77.partial`, '{"type":');
    writeFileSync(join(dir, 'lock'), '77');
    expect(await mustfail(['verify', dir])).toMatchObject({
      code: 0,
      stdout: `✓ stub_named    2 runs\n✓ stub_control  2 runs\n${dir}: every figure derives from the traces (4 runs).\n`,
    });
  });

  it('is found as the newest under mustfail-out', async () => {
    const cwd = scratch({ 'mustfail-out/older/plan.json': '{}', 'mustfail-out/notes.txt': '' });
    cpSync(evidence, join(cwd, 'mustfail-out/newer'), { recursive: true });
    await reseal(join(cwd, 'mustfail-out/newer'));
    const { code, stdout } = await mustfail(['verify', '--json'], { cwd });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      result: 'pass',
      folders: [{ dir: 'mustfail-out/newer', findings: [] }],
    });
  });
});

describe('a changed folder', () => {
  const other = 'stub_control/openai-s2';
  it.each([
    ['a deleted trace', (dir) => rmSync(traceFile(dir, RUN)), 'its trace is gone'],
    ['a trace cut within a line', (dir) => editText(traceFile(dir, RUN), (text) => text.slice(0, 900)), 'is not JSON'],
    ['a trace cut at a line', (dir) => editTrace(dir, RUN, ({ lines }) => lines.pop()), 'is cut short'],
    ['an emptied trace', (dir) => writeFileSync(traceFile(dir, RUN), ''), 'is not JSON'],
    ['a doubled trace', (dir) => editText(traceFile(dir, RUN), (text) => text + text), 'more than one attempt'],
    [
      'a line of no known type',
      (dir) => editTrace(dir, RUN, ({ lines }) => lines.splice(1, 0, {})),
      'not a valid trace',
    ],
    ['a swapped trace', (dir) => cpSync(traceFile(dir, other), traceFile(dir, RUN)), `the trace of ${other}`],
    ['a second attempt', (dir) => cpSync(traceFile(dir, RUN), traceFile(dir, `${RUN}.a2`)), 'was tried again'],
    [
      'a lost first attempt',
      (dir) => renameSync(traceFile(dir, RUN), traceFile(dir, `${RUN}.a2`)),
      'not the next attempt',
    ],
    ['an edited time', (dir) => editTrace(dir, RUN, ({ end }) => end.durationMs++), 'changed after the ledger'],
    [
      'an edited cost',
      (dir) => editJson(ledgerIn(dir), ({ runs }) => runs[2].cost++),
      'cost is 1, but the traces give 0',
    ],
  ])('names the cell and the run of %s', async (_, change, message) => {
    const findings = await findingsOf(await edited(change));
    expect(findings).toContain(message);
    for (const line of findings.split('\n')) expect(line.startsWith(`${RUN}: `)).toBe(true);
  });

  it('exits 1 on an added trace, and passes the other cell alone', async () => {
    const dir = await edited((dir) => cpSync(traceFile(dir, RUN), traceFile(dir, 'stub_control/openai-s9')));
    const { code, stdout } = await mustfail(['verify', dir]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/✓ stub_named .*\n✗ stub_control .*\n +stub_control\/openai-s9: /);
    expect((await verifyLedger(dir, { cell: 'stub_named' })).result).toBe('pass');
    expect((await verifyLedger(dir, { cell: 'stub_control' })).result).toBe('fail');
  });

  it.each([
    [({ cells }) => (cells[0].shippedWrong = 0), 'stub_named: ledger.json: shippedWrong is 0, but the traces give 2.'],
    [
      ({ cells }) => (cells[1].frameworks[0].guards = {}),
      'stub_control: ledger.json: frameworks.openai.guards.negative',
    ],
    [({ cells }) => (cells[1].n = '2'), /^stub_control: .* is not a valid ledger/],
    [({ cells }) => cells.pop(), 'stub_control: ledger.json: the entry is absent'],
    [({ cells }) => cells.push(cells[0]), 'stub_named (item 3)'],
    [({ total }) => total.errors++, 'total.errors is 1'],
    [({ model }) => (model.scripted = false), 'model.scripted is false'],
  ])('finds an edit of ledger.json: %s', async (change, message) => {
    expect(await findingsOf(await edited((dir) => editJson(ledgerIn(dir), change)))).toMatch(message);
  });

  it.each([
    [/(?<=stub_named \| )2\/2/, '1/2', /^stub_named: ledger.md:\d+: Bytes bound is "1\/2", but the traces give "2\/2"/],
    ['(34–100%)', '(94–100%)', /^stub_named: ledger.md:\d+: Claims verified is/],
    [/\| stub_control .*\n/, '', 'stub_control: ledger.md lacks "Bytes bound"'],
    [
      'shipped in 2 of 4',
      'shipped in 0 of 4',
      'does not say what the traces show: "A wrong artifact shipped in 2 of 4',
    ],
  ])('finds an edit of ledger.md: %s', async (from, to, message) => {
    const dir = await edited((dir) => editText(join(dir, 'ledger.md'), (text) => text.replace(from, to)));
    expect(await findingsOf(dir)).toMatch(message);
  });

  it('finds an edited plan, and a ledger that is gone', async () => {
    const dir = await edited((dir) => editJson(join(dir, 'plan.json'), ({ cells }) => (cells[0].expects = {})));
    expect(await findingsOf(dir)).toMatch(/^: plan.json is not the plan of this ledger/);
    expect(await findingsOf(await edited((dir) => rmSync(ledgerIn(dir))))).toContain('There is no ledger.json');
  });
});

describe('what cannot be checked', () => {
  it('exits 3 on a folder that lacks runs and says so', async () => {
    const dir = await edited((dir) => rmSync(traceFile(dir, RUN)));
    await reseal(dir);
    expect(await mustfail(['verify', dir])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('1 run, 1 missing'),
    });
  });

  it('exits 2 with nothing to verify', async () => {
    const { code, stderr } = await mustfail(['verify']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('There is no evidence in mustfail-out/')]);
  });

  it('refuses an empty or missing folder, an unknown cell and a newer ledger', async () => {
    const empty = scratch();
    await expect(verifyLedger(empty)).rejects.toMatchObject({
      code: 'input',
      message: expect.stringContaining('no plan'),
    });
    await expect(verifyLedger(join(empty, 'none'))).rejects.toThrow('does not exist');
    await expect(verifyLedger(evidence, { cell: 'stub_contrl' })).rejects.toThrow('Did you mean "stub_control"?');
    for (const field of ['format', 'derivation']) {
      const dir = await edited((dir) => editJson(ledgerIn(dir), (ledger) => ledger[field]++));
      await expect(verifyLedger(dir)).rejects.toThrow('Upgrade mustfail');
    }
  });

  it('reports a folder in the place of a trace', async () => {
    const dir = await edited((dir) => rmSync(traceFile(dir, RUN)));
    mkdirSync(traceFile(dir, RUN));
    expect(await findingsOf(dir)).toContain(`${RUN}: `);
  });
});

describe('an older derivation', () => {
  const older = (change) =>
    edited((dir) => editJson(ledgerIn(dir), (ledger) => change(Object.assign(ledger, { derivation: 0 }))));

  it('passes if its figures still derive', async () => {
    expect(await verifyLedger(await older(() => {}))).toMatchObject({
      result: 'pass',
      notes: [expect.stringContaining('--rewrite')],
    });
  });

  it('is no edit if they differ, and no pass either, until it is rewritten', async () => {
    const dir = await older(({ cells }) => cells[0].checkRan++);
    expect(await verifyLedger(dir)).toMatchObject({ result: 'inconclusive', findings: [] });
    expect((await verifyLedger(dir, { rewrite: true })).result).toBe('pass');
    expect(readFileSync(ledgerIn(dir), 'utf8')).toBe(readFileSync(ledgerIn(evidence), 'utf8'));
  });

  it('is not rewritten over a changed trace', async () => {
    const dir = await older(() => {});
    editTrace(dir, RUN, ({ end }) => end.durationMs++);
    expect((await verifyLedger(dir, { rewrite: true })).result).toBe('fail');
    expect(JSON.parse(readFileSync(ledgerIn(dir), 'utf8')).derivation).toBe(0);
  });
});

describe('a ledger of this derivation', () => {
  it('is rewritten if a figure was edited, and otherwise left alone', async () => {
    const dir = await edited((dir) => editJson(ledgerIn(dir), ({ total }) => total.errors++));
    const notes = ['The ledger was written again from the traces.'];
    expect(await verifyLedger(dir, { rewrite: true })).toMatchObject({ result: 'pass', notes });
    expect(await verifyLedger(dir, { rewrite: true })).toMatchObject({ result: 'pass', notes: [] });
  });

  it('comes with a note if it is of a shard, or lacks runs', async () => {
    const dir = await edited((dir) => rmSync(traceFile(dir, RUN)));
    editJson(join(dir, 'plan.json'), (plan) => (plan.shard = { index: 1, count: 1 }));
    await reseal(dir);
    expect((await verifyLedger(dir)).notes).toEqual(['This is shard 1 of 1.', 'The folder lacks 1 run of its plan.']);
  });
});

describe('a signed ledger', () => {
  const { privateKey, publicKey } = generateKeys();
  const signed = () => edited(async (dir) => writeLedger(dir, await deriveLedger(dir), { privateKey }));

  it('holds for its key alone, and outlives a rewrite that changes nothing', async () => {
    const dir = await signed();
    await reseal(dir);
    const cwd = scratch({ 'key.pub': publicKey });
    expect(await mustfail(['verify', dir, '--key', 'key.pub'], { cwd })).toMatchObject({ code: 0 });
    expect(await findingsOf(dir, { publicKey: generateKeys().publicKey })).toContain('ledger.sig.json: ');
    expect(await findingsOf(evidence, { publicKey })).toContain('not signed');
    expect((await verifyLedger(dir)).notes).toEqual([expect.stringContaining('was not checked')]);
  });

  it('covers the terms on which its findings are judged', async () => {
    const dir = await signed();
    writeTerms(dir, { accepted: [{ id: 'missed:stub_named', reason: '', extent: {} }] });
    expect(await findingsOf(dir, { publicKey })).toContain('terms.json is not as it was');
    writeLedger(dir, await deriveLedger(dir), { privateKey });
    expect(await findingsOf(dir, { publicKey })).toBe('');
  });

  it('loses its signature to a rewrite that changes it, and says so', async () => {
    const dir = copyOf(evidence);
    writeLedger(dir, { ...(await deriveLedger(dir)), derivation: 0 }, { privateKey });
    expect((await verifyLedger(dir, { rewrite: true })).notes.at(-1)).toMatch('no longer held, and was removed');
  });

  it('shows an edit that nothing else can', async () => {
    const dir = await signed();
    const signature = readFileSync(join(dir, 'ledger.sig.json'));
    editTrace(dir, RUN, ({ verification }) => verification.calls.map((call) => call.evaluated.push('no-notes-value')));
    await reseal(dir);
    expect(await findingsOf(dir, { publicKey })).toContain('not signed');
    writeFileSync(join(dir, 'ledger.sig.json'), signature);
    expect(await findingsOf(dir)).toBe('');
    expect(await findingsOf(dir, { publicKey })).toBe(': ledger.json is not the ledger that was signed.');
  });
});

describe('tables quoted in a document', () => {
  const table = (row, folder = 'traces/a') =>
    `<!-- ledger: ${folder} -->\n\n| Cell | Verifier | Shipped wrong | Claims verified (scripted) |\n|:--|--|--:|--|\n${row}\n`;
  const good = '| `stub_named` | always passes | **2/2** | 2/2 |';
  const check = (text, ...args) => {
    const cwd = scratch({ 'README.md': text.replaceAll('\n', '\r\n') });
    cpSync(evidence, join(cwd, 'traces/a'), { recursive: true });
    return { cwd, run: () => mustfail(['verify', ...args, '--docs', 'README.md'], { cwd }) };
  };

  it('may take some cells and columns, beside words of their own', async () => {
    const example = `\`\`\`\n${table('| stub_named | | 7/9 | |', 'traces/none')}\`\`\`\n\n`;
    const { code, stdout } = await check(example + table(good)).run();
    expect([code, stdout]).toEqual([0, expect.stringContaining('✓ README.md:9: 2 figures compared with traces/a')]);
  });

  it("may leave out a figure's interval, or write its dash as a hyphen", async () => {
    const rows = ['2/2', '2/2 (34-100%)'].map((figure) => `| stub_named | x | 2/2 | ${figure} |`);
    const [quoted] = quotedTables(join(check(table(rows.join('\n'))).cwd, 'README.md'));
    expect(checkQuoted(quoted, await deriveLedger(evidence))).toEqual({ figures: 2, findings: [] });
  });

  it('are each checked against their own folder, named or not', async () => {
    const { cwd, run } = check(`${table(good)}\n${table(good, 'traces/b')}`, 'traces/a');
    cpSync(evidence, join(cwd, 'traces/b'), { recursive: true });
    rmSync(traceFile(join(cwd, 'traces/b'), 'stub_named/openai-s2'));
    const { code, stdout } = await run();
    expect(code).toBe(1);
    expect(stdout).toContain('✓ README.md:1:');
    expect(stdout).toContain('stub_named: README.md:11: Shipped wrong is "2/2", but the traces give "1/1".');
  });

  it.each([
    ['| stub_nmed | x | 2/2 | 2/2 |', 'Did you mean "stub_named"?'],
    ['| stub_named | 2/2 | 2/2 | 2/2 |', 'Unknown column of figures "Verifier"'],
    ['| stub_named | x | 2/2 |', 'Claims verified is ""'],
    ['stub_named | x | 2/2 | 2/2 (90–100%)', 'Claims verified is "2/2 (90–100%)"'],
  ])('let nothing pass unread: %s', async (row, message) => {
    const [quoted] = quotedTables(join(check(table(row)).cwd, 'README.md'));
    expect(checkQuoted(quoted, await deriveLedger(evidence)).findings[0].message).toContain(message);
  });

  it.each([
    ['# Nothing\n', 'ties no table'],
    [table(good, 'traces/none'), 'README.md:1: "traces/none" is not a folder of evidence'],
    [table(good).replace('\n\n', '\n# Elsewhere\n'), 'README.md:1: No table follows'],
    [
      table(good)
        .replace(/Shipped wrong \| Claims.*\)/, 'A | B')
        .replaceAll('2/2', 'x'),
      "none of the ledger's columns",
    ],
  ])('are an error if there is nothing to check: %j', async (text, message) => {
    const ledger = await deriveLedger(evidence);
    const file = join(check(text).cwd, 'README.md');
    expect(() => quotedTables(file).map((quoted) => checkQuoted(quoted, ledger))).toThrow(message);
  });
});
