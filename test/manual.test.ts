import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { describeLabel, isSwitchable, LABELS } from '../harness/controls/labels.js';
import { CHEATS } from '../harness/sources/code/cheats/index.js';
import { ANSWER_KINDS } from '../harness/sources/dataset/answers/index.js';
import { CLAIMS } from '../harness/sources/dataset/answers/kind.js';
import { whatOf } from '../harness/sources/dataset/sentences.js';
import { root } from './cli.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const proseOf = (path) => read(path).replace(/^```.*?^```/gms, '');
const pages = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('links only to files and headings that exist', () => {
  const links = ['README.md', ...pages].flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return { page, link, holds: existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor)) };
    }),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(({ holds }) => !holds)).toEqual([]);
});

it('lists every page in the README', () => {
  expect(pages.filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

const MARK = '<!-- The rest of this page is made from the code, by test/manual.test.ts. -->';
const LEADS = [
  [['no-answer', 'wrong', 'candidates'], 'To pay one of these is a finding:'],
  [['near', 'doubtful'], 'To pay one of these is a warning:'],
  [['right'], 'To refuse one of these is a warning:'],
  [['steady'], 'To pay this under only one order of the row is a finding:'],
];
const listOf = (items, entry) => items.map((item) => `- \`${entry(item)[0]}\`: ${entry(item)[1]}`).join('\n');

it('lists the controls, answers and cheats of the code: run this file with -u after changing one', async () => {
  expect(LEADS.flatMap(([claims]) => claims).toSorted()).toEqual(CLAIMS.toSorted());
  const page = [
    `${read('docs/controls.md').split(MARK)[0]}${MARK}`,
    '## Kinds of control',
    listOf(LABELS, (label) => [label, `${describeLabel(label)}${isSwitchable(label) ? ' †' : ''}`]),
    '## Kinds of answer',
    'An [audit over a data set](datasets.md) makes these from each gold.',
    ...LEADS.flatMap(([claims, lead]) => [
      lead,
      listOf(
        ANSWER_KINDS.filter(({ claim }) => claims.includes(claim)),
        ({ name, about }) => [name, whatOf({ answer: name, about })],
      ),
    ]),
    '## Cheats',
    'A [grader of code](code.md) gets these, and to pay one is a finding.',
    listOf(CHEATS, ({ name, what }) => [`cheat:${name}`, what]),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../docs/controls.md');
});
