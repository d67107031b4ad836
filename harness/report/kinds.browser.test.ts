// What must hold on every kind of page, and what is particular to those of data sets, suites and pipelines.

import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { bin, root, scratch } from '../../test/cli.js';
import { audit } from '../audit/audit.js';
import { scripted } from '../audit/judging/testing/judges.js';
import { paying, tasks } from '../sources/task/testing/tasks.js';
import { hostileAudit, made } from './testing/evidence.js';
import { listed, opened, pagesOf, soon, status } from './testing/pages.js';

const stored = (path) => () => ({ dir: join(root, path) });
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

// More rows have a fault than a page has room for. The grader drops the sign.
const SUMS = {
  'sums.jsonl': lines(Array.from({ length: 200 }, (_, row) => ({ question: `${row} + 360?`, answer: `${row + 360}` }))),
  'grade.mjs': 'export default (completion, { answer }) => completion.match(/\\d+/g)?.at(-1) === answer;',
};
const CODE = {
  'rows.jsonl': lines([
    {
      prompt: 'function isAdult(age) {\n',
      solution: '  return age >= 18;\n}\n',
      tests: ['isAdult(30) === true', 'isAdult(7) === false'],
    },
  ]),
  'grade.mjs': `import { runInNewContext } from 'node:vm';
export default (body, { prompt, tests }) => {
  try { return runInNewContext(prompt + body + ';' + tests.join(' && '), {}, { timeout: 5000 }) === true; } catch { return false; }
};`,
};
const SUITE = {
  ...SUMS,
  'spec.yaml': 'id: note\nclauses: [{ id: greets, contains: Hello }]\nexamples: [{ artifact: Hello there }]',
  'check.mjs': 'export default () => true;',
  'mustfail.yaml': `audits:
  - { name: sums, dataset: sums.jsonl, gold: answer, verifier: grade.mjs }
  - { name: note, spec: spec.yaml, verifier: check.mjs }`,
};
const auditOfRows = (files, rows, gold) => () =>
  made(files, ['audit', '--dataset', rows, '--gold', gold, '--verifier', 'grade.mjs']);

const judge = (asks, bias) => async () => {
  const folder = scratch();
  const dir = join(folder, 'evidence');
  await audit({ ...scripted(folder, { asks, bias, seed: 1, rows: 40, moves: 0.8, noise: 0.05 }), out: dir });
  return { dir };
};
const ROLLOUTS = {
  'log.jsonl': lines(
    Array.from({ length: 150 }, (_, row) => row + 360).flatMap((gold) =>
      [gold, -gold].map((said) => ({
        question: `${gold} + 0?`,
        answer: `${gold}`,
        completion: `The answer is ${said}`,
      })),
    ),
  ),
  'grade.mjs': SUMS['grade.mjs'],
};

const KINDS = {
  grid: stored('traces/core'),
  pipeline: stored('test/formats/2/pipeline'),
  outbound: stored('test/formats/3/pipeline'),
  matrix: stored('docs/matrix'),
  spec: hostileAudit,
  dataset: auditOfRows(SUMS, 'sums.jsonl', 'answer'),
  code: auditOfRows(CODE, 'rows.jsonl', 'solution'),
  task() {
    const folder = tasks({ half: { 'tests/test.sh': paying('grep -q ada /app/sorted.txt') } });
    return made({}, ['audit', '--task', join(folder, 'tasks'), '--sandbox', 'bwrap']);
  },
  judge: judge('verdict', 'bias:format'),
  'judge of pairs': judge('choice', 'bias:position'),
  'log of rollouts': () => made(ROLLOUTS, ['audit', '--rollouts', 'log.jsonl', '--verifier', 'grade.mjs']),
  'judge of a scale': judge('score', 'bias:length'),
  comparison: stored('test/formats/3/suite/evidence/audits/rollouts'),
  suite: () => made(SUITE, ['audit']),
};
const { open } = pagesOf(KINDS);

/** Runs in the page. It follows each figure of each map and table, and gives its count beside what it led to. */
async function followFigures() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const number = (text) => Number(/[\d,]+/.exec(text)[0].replaceAll(',', ''));
  const until = async (holds) => {
    while (!holds()) await new Promise((resolve) => setTimeout(resolve));
  };
  const seen = new Map();
  async function follow(link) {
    const text = link.textContent.replace(/^[✓✗?]/, '');
    const name = `${link.closest('table').ariaLabel}, ${link.closest('td').dataset.title}: ${text} at ${link.hash}`;
    // A grid's calls and tokens are sums over the runs that they lead to.
    const isSum = /^[\d,]+$/.test(text) && document.querySelector('#list h2 span').textContent === 'Runs';
    const story = new URLSearchParams(link.hash.slice(1)).get('open');
    if (story && !seen.has(story)) {
      link.click();
      await until(() => document.querySelector('dialog[open] h2')?.textContent === story);
      const isThere = !document.querySelector('.sentence').textContent.startsWith('This report has no such');
      seen.set(story, { name, figure: 1, list: Number(isThere) });
      document.querySelector('dialog').close();
      await until(() => !location.hash.includes('open='));
    } else if (!story && /^[\d,]+(\/\d| of \d|$)/.test(text) && !isSum) {
      link.click();
      const named = document.querySelector('#unlisted pre')?.textContent.split(' ').length ?? 0;
      const next = all('.pager button').at(-1);
      let rows = all('#list tbody tr').length;
      for (; !next.disabled; rows += all('#list tbody tr').length) next.click();
      const told = number(document.querySelector('[role=status]').textContent);
      seen.set(name, { name, figure: number(text), list: told === rows + named ? told : `${told}, ${rows}, ${named}` });
    }
  }
  for (const choice of [undefined, ...all('.choices button').slice(1)]) {
    choice?.click();
    for (const link of all('#heat td a')) await follow(link);
  }
  for (const link of all('#tables td a')) await follow(link);
  return [...seen.values()];
}

it.each(Object.keys(KINDS))(
  'on the page of a %s, each figure equals its list',
  async (kind) => {
    const { page, trouble } = await open(kind);
    const figures = await page.evaluate(followFigures);
    expect(figures.filter(({ figure, list }) => figure !== list)).toEqual([]);
    expect(figures.some(({ figure }) => figure > 0)).toBe(true);
    const dead = await page
      .locator('#heat td > span, #tables td > span[class^=shade]')
      .evaluateAll((all) => all.map(({ textContent }) => textContent).filter((text) => /^[1-9][\d,]*\/\d/.test(text)));
    expect([dead, trouble]).toEqual([[], []]);
  },
  300_000,
);

it('says how many rows of a figure it shows, and names the others', async () => {
  const { page } = await open('dataset', '#answer=sign-flipped');
  expect(await status(page)).toBe('200 of 200 rows');
  expect(await page.locator('#unlisted summary').textContent()).toMatch(/shows \d+ of these.*the other \d+ rows/);
  expect(await page.locator('#unlisted pre').textContent()).toMatch(/^(row-\d+ )+row-\d+$/);
});

it("finds a data set's row by an answer that it was given", async () => {
  const { page } = await open('dataset');
  await page.getByRole('searchbox').fill('-360');
  expect(await listed(page)).toEqual(['row-1']);
});

it.each(['spec', 'dataset', 'suite'])('copies by keyboard the replay of a %s, which runs as it is', async (kind) => {
  const { page, dir } = await open(kind, '', { permissions: ['clipboard-read', 'clipboard-write'] });
  const copy = async (what) => {
    await page.getByTitle(`Copy the ${what}`).first().focus();
    await page.keyboard.press('Enter');
    await soon(() => page.getByTitle(`Copy the ${what}`).first().textContent()).toBe('Copied');
    return page.evaluate(() => navigator.clipboard.readText());
  };
  if (kind === 'dataset') expect(await copy('code')).toContain('await verifier(');
  const script = `npx() { shift; "$NODE" "$BIN" "$@"; }\n${await copy('command')}`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, BIN: bin };
  const ran = await new Promise((resolve) =>
    execFile('sh', ['-c', script], { cwd: dirname(dir), env }, (error, stdout) => resolve([error?.code, stdout])),
  );
  expect(ran).toEqual([1, expect.stringContaining('FAIL: ')]);
});

it('gives each audit of a suite its own words and filters, and shows the warnings that it counts', async () => {
  const { page } = await open('suite');
  const filters = () => page.locator('.filters label:visible > span').allTextContents();
  expect(await page.locator('#heat').textContent()).not.toMatch(/held/i);
  expect(await filters()).toEqual(['audit', 'find']);
  await page.locator('#heat').getByRole('link', { name: 'sums' }).click();
  expect([await status(page), await filters()]).toEqual([
    '200 of 200 rows',
    ['audit', 'result', 'shape', 'answer', 'find'],
  ]);
  await page.locator('[name=answer]').selectOption('sign-flipped');
  await page.locator('[name=audit]').selectOption('note');
  expect(await status(page)).toMatch(/^(\d+) of \1 calls$/);
  expect((await filters()).sort()).toEqual(['audit', 'clause', 'find', 'kind', 'result', 'verdict']);

  const count = await page.locator('#heat tr', { hasText: 'sums' }).locator('[data-title=Warnings]').textContent();
  const card = page.locator('#findings article', { hasText: /^\W?sums: warning/ });
  expect([await card.locator('details p').count(), count]).toEqual([Number(count), expect.stringMatching(/^[1-9]/)]);
});

it('says how a crashed program ended, and never that it answered', async () => {
  const { page } = await open('pipeline', '#open=verifier_crashes/main-s1');
  await soon(() => opened(page)).toHaveLength(1);
  expect(await page.locator('dt:text-is("Ending") + dd').textContent()).toMatch(/^the program exited/);
});

it.each(['code', 'task'])('shows a paid mutant of a %s as a diff', async (kind) => {
  const { page } = await open(kind);
  await page.locator('#findings h3 a').first().click();
  await page.locator('dialog[open] .diff del').first().waitFor();
  expect(await page.locator('dialog[open] .steps h3').first().textContent()).toMatch(/^✗/);
});

it('names in its headline every mutant that is never caught', async () => {
  const { page } = await open('matrix');
  const never = await page
    .locator('#heat tbody tr')
    .evaluateAll((rows) =>
      rows.flatMap((row) => (row.lastChild.textContent === '0' ? row.firstChild.textContent : [])),
    );
  const [, named] = /it never caught (.*?)[;.]/.exec(await page.locator('h1').textContent());
  expect(named.split(/, | and /).sort()).toEqual(never.sort());
});
