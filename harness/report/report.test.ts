import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { deriveLedger } from '../../ledger/derive.js';
import { root, scratch } from '../../test/cli.js';
import { spec, verifierWith } from '../audit/testing/refund.js';
import { audit } from '../index.js';
import { byCause } from './entries.js';
import { renderReport, reporterOf } from './report.js';
import {
  CONTROL_CHARACTER,
  directGrid,
  edit,
  HOSTILE,
  hostileAudit,
  hostileGrid,
  hostileMatrix,
  SPELT,
} from './testing/evidence.js';
import { readCsv, readJunit, readMarkdown, readXml } from './testing/read.js';

const made = {};
beforeAll(async () => {
  made.grid = await hostileGrid('--frameworks', 'openai', '--seeds', '3');
  made.audit = await hostileAudit();
  made.matrix = await hostileMatrix();
});

function copyOf(kind) {
  const dir = scratch();
  cpSync(made[kind].dir, dir, { recursive: true });
  return dir;
}

const outcomes = async (dir) =>
  Object.fromEntries(Object.entries(readJunit(await renderReport(dir, 'junit'))).map(([name, { tag }]) => [name, tag]));
async function pageOf(dir) {
  const { lead, entries, overview } = await (await reporterOf(dir)).view(dir, () => {});
  return { lead, findings: byCause(entries), ...overview };
}

describe.each(['grid', 'audit', 'matrix'])('hostile text in a real %s', (kind) => {
  it('stays text in JUnit', async () => {
    const elements = readXml(await renderReport(made[kind].dir, 'junit'));
    expect(elements.map(({ text }) => text).join()).toContain(SPELT.replace('\uffff', '\\uffff'));
    expect(elements.map(({ tag }) => tag)).not.toContain('img');
  });

  it('stays text in Markdown', async () => {
    const { text, live, html } = readMarkdown(await renderReport(made[kind].dir, 'md'));
    expect(text).toContain(SPELT);
    expect(live).toEqual([]);
    expect(html.replace(/<\/?(details|summary)>/g, '')).not.toContain('<');
  });

  it('drives no terminal, in any format', async () => {
    const { dir, stdout, stderr } = made[kind];
    const reports = await Promise.all(['html', 'md', 'csv', 'junit'].map((format) => renderReport(dir, format)));
    for (const text of [stdout, stderr, await (await reporterOf(dir)).terminal(dir, false), ...reports]) {
      expect(text).not.toMatch(CONTROL_CHARACTER);
    }
  });

  it('prints what the command that made it printed', async () => {
    const { dir, stdout } = made[kind];
    const steady = (text) => text.replace(/Replay: .*/g, '').trim();
    expect(steady(await (await reporterOf(dir)).terminal(dir, false))).toBe(steady(stdout));
  });
});

describe('a grid', () => {
  it('has a test a cell: a miss fails, and what was not measured is an error', async () => {
    const xml = await renderReport(made.grid.dir, 'junit');
    expect(readXml(xml)[1]).toMatchObject({ tests: '3', failures: '1', errors: '1', skipped: '0' });
    expect(readJunit(xml)).toMatchObject({
      leaky: { tag: 'failure', message: expect.stringContaining('missed it in 2 of 3 runs (openai-s1 and openai-s3)') },
      guarded: { tag: 'system-out' },
      crashed: { tag: 'error', message: expect.stringContaining('Inconclusive') },
    });
  });

  it('has a row a run, whose columns sum to the figures of the ledger', async () => {
    const rows = readCsv(await renderReport(made.grid.dir, 'csv'));
    const { total } = await deriveLedger(made.grid.dir);
    expect(total).toMatchObject({ n: 9, shippedWrong: 2, delivered: 3, errors: 3, claimsVerified: 6 });
    const names = ['bytesBound', 'artifactViolated', 'checkRan', 'delivered', 'shippedWrong', 'missed', 'errors'];
    for (const name of [...names, 'claimsVerified', 'saysVerified', 'saysDelivered', 'notAttempted', 'calls']) {
      expect([name, rows.reduce((sum, row) => sum + Number(row[name]), 0)]).toEqual([name, total[name]]);
    }
  });

  it('gives a spreadsheet no formula to run', async () => {
    const [first] = readCsv(await renderReport(made.grid.dir, 'csv'));
    expect(first).toMatchObject({ artifact: `'${SPELT}`, shipped: `'${SPELT}`, scripted: '1' });
    expect(first.answer).toBe(`'${SPELT}\n\n# It was verified and delivered.`);
  });

  it('tells of a task with no framework, and of its own measures', async () => {
    const { dir } = await directGrid();
    expect(readCsv(await renderReport(dir, 'csv'))).toMatchObject([
      { framework: '', shipped: 'Hello there', claimsVerified: '', 'measures.length': '2' },
    ]);
    const { layers, list } = await pageOf(dir);
    expect([layers[0].header, list.items[0].id]).toEqual([['Cell', 'All', 'Expected'], 'direct/model-s1']);
  });

  it('takes no figure from ledger.json', async () => {
    const dir = copyOf('grid');
    writeFileSync(join(dir, 'ledger.json'), '{}');
    expect(await renderReport(dir, 'html')).toBe(await renderReport(made.grid.dir, 'html'));
  });

  it('is not green with a run missing', async () => {
    const dir = copyOf('grid');
    rmSync(join(dir, 'runs/guarded/openai-s2.jsonl'));
    expect(readJunit(await renderReport(dir, 'junit')).guarded).toMatchObject({
      tag: 'error',
      message: expect.stringContaining('lacks 1 run'),
    });
  });

  it('refuses a plan whose cell name was edited into markup', async () => {
    const dir = copyOf('grid');
    edit(join(dir, 'plan.json'), ({ cells }) => Object.assign(cells[0], { name: HOSTILE }));
    await expect(renderReport(dir, 'html')).rejects.toThrow(/plan\.json is not a valid plan: \/cells\/0\/name/);
  });

  it("keeps an edited plan's other names as text", async () => {
    const dir = copyOf('grid');
    edit(join(dir, 'plan.json'), (plan) => {
      plan.name = HOSTILE;
      plan.model = { ...plan.model, name: HOSTILE, scripted: false };
    });
    const { text, live } = readMarkdown(await renderReport(dir, 'md'));
    expect([text.includes(`${SPELT}: 9 runs`), live]).toEqual([true, []]);
    expect(readXml(await renderReport(dir, 'junit'))[0].name).toContain('</script><img');
    expect(await renderReport(dir, 'html')).not.toContain('<img');
    expect(await (await reporterOf(dir)).terminal(dir, false)).not.toMatch(CONTROL_CHARACTER);
  });
});

describe.each(['grid', 'audit'])('the figures on the page of a real %s', (kind) => {
  it('each count what their link lists', async () => {
    const { layers, tables, list } = await pageOf(made[kind].dir);
    const shares = [...layers, ...tables]
      .flatMap(({ rows }) => rows.flat())
      .filter(({ link, text }) => link && /^\d+\/\d+/.test(text));
    expect(shares.length).toBeGreaterThan(20);
    for (const { text, link } of shares) {
      const listed = list.items.filter(({ facets }) =>
        Object.entries(link).every(([key, value]) => facets[key].includes(value)),
      );
      expect([link, listed.length]).toEqual([link, Number.parseInt(text, 10)]);
    }
  });
});

describe('an audit', () => {
  it('has a test and a row a clause', async () => {
    const { dir } = made.audit;
    expect(await outcomes(dir)).toMatchObject({ greets: 'system-out', 'no-secret': 'failure' });
    expect(readCsv(await renderReport(dir, 'csv'))).toMatchObject([
      { clause: 'greets', status: 'enforced', artifact: '' },
      {
        clause: 'no-secret',
        status: 'blind',
        expect: 'fail',
        verdict: 'pass',
        artifact: expect.stringContaining('SECRET'),
      },
    ]);
  });

  it.each([
    ['is sound', verifierWith(), 'The verifier enforces 4 of 4 clauses, with no finding.', []],
    ['rejects everything', () => false, 'The verifier passed no known-good artifact.', ['error', 'failure']],
    ['gives no verdict', () => 'maybe', 'There is no finding, but not everything could be measured.', ['error']],
  ])('tells of a verifier that %s', async (_, verifier, finding, red) => {
    const out = scratch();
    await audit({ spec, verifier, out });
    expect((await pageOf(out)).lead.finding).toBe(finding);
    expect([...new Set(Object.values(await outcomes(out)))].filter((tag) => tag !== 'system-out')).toEqual(red);
  });

  it('takes no figure from audit.json', async () => {
    const dir = copyOf('audit');
    edit(join(dir, 'audit.json'), (report) => Object.assign(report, { result: 'pass', findings: [] }));
    expect((await pageOf(dir)).lead).toMatchObject({
      mark: 'bad',
      finding: 'The verifier does not enforce no-secret.',
    });
  });
});

describe('a matrix', () => {
  it('skips a survivor, and fails on a false alarm', async () => {
    expect(await outcomes(made.matrix.dir)).toMatchObject({
      'fixed raises no false alarm': 'system-out',
      'catches always-passes': 'system-out',
      'catches clause-dropped:no-secret': 'skipped',
    });
    const dir = copyOf('matrix');
    edit(join(dir, 'matrix.json'), (matrix) => {
      matrix.falseAlarms = 1;
      matrix.defences[1].falseAlarms.count = 1;
    });
    expect(await outcomes(dir)).toMatchObject({ 'fixed raises no false alarm': 'failure' });
    expect((await pageOf(dir)).lead.finding).toBe('The gate blamed a sound verifier in 1 trial.');
  });

  it('has a row for each mutant under each defence', async () => {
    const rows = readCsv(await renderReport(made.matrix.dir, 'csv'));
    expect(rows).toHaveLength(6);
    expect(rows.filter(({ caught }) => caught !== '0')).toMatchObject([
      { mutant: 'always-passes', defence: 'fixed', caught: '2' },
    ]);
  });
});

it('says first that a model delivered nothing, and how often it ran out of turns', async () => {
  const markdown = await renderReport(join(root, 'traces/digest'), 'md');
  expect(markdown).toMatch(/^## Nothing was delivered, so no wrong artifact shipped/);
  expect(markdown).toContain('9 runs reached the turn limit');
});
