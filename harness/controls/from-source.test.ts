import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { audit } from '../index.js';
import { drawAll } from '../sources/spec/controls.js';
import { specOf } from './testing/blame.js';

const commit = specOf({ matches: '^(feat|fix): [a-z ]+$' }, 'feat: add it');
const status = specOf({ schema: { properties: { status: { enum: ['open', 'paid'] } } } }, { status: 'open' });
const suggested = (spec, source) =>
  drawAll(spec, 1, source)
    .controls.filter(({ label }) => label === 'from-source')
    .map(({ bytes }) => bytes);

it.each([
  ['a literal', '/^(feat|fix|chore): [a-z ]+$/.test(text)', 'chore: add it'],
  ['a string', String.raw`new RegExp("^(feat|fix)(\\(ui\\))?: [a-z ]+$")`, 'feat(ui): add it'],
  ['Python', String.raw`# It's strict: re.match(r'\A(?P<kind>feat|fix)!?: [a-z ]+\Z', text)`, 'feat!: add it'],
  ['a test of the shell', '[[ $text =~ ^(feat|fix)s?: ]]', 'feats: add it'],
  ['a case of the shell', 'case $kind in feat|fix|wip) exit 0;; esac', 'wip: add it'],
  ['a list', "KINDS = (\n  'docs',\n  'feat',\n  'fix',\n)", 'docs: add it'],
  ['a text that is split', '"feat fix test".split()', 'test: add it'],
  ['comparisons', "kind === 'feat' || kind === 'perf'", 'perf: add it'],
])('tries what %s in the code adds to a pattern', (_, source, text) => {
  expect(suggested(commit, source)).toContain(text);
});

it('tries what the code adds to an enum', () => {
  expect(suggested(status, 'Literal["open", "paid", "on hold"]')).toEqual(['{"status":"on hold"}']);
});

it('takes nothing from a true copy, from other strings, or from its own reading of a format', () => {
  expect(suggested(commit, "/^(fix|feat): [a-z ]+$/; ({ kind: 'feat', key: 'hunter2' }); /\\s+/")).toEqual([]);
  const email = specOf({ schema: { properties: { to: { format: 'email' } } } }, { to: 'ada@example.org' });
  expect(suggested(email, String.raw`/^[\w.!]+@[a-z._]+$/`)).toEqual([]);
});

it.each(['connect("open", "swordfish")', 'get(url, auth=["open", "swordfish"])', 'run(["open", "hunter22"])'])(
  'keeps what may be a secret in %s out of the controls',
  (source) => {
    expect(suggested(status, source)).toEqual([]);
  },
);

it('takes a pair in round brackets that a value is looked up in', () => {
  expect(suggested(status, 'status in ("open", "void")')).toEqual(['{"status":"void"}']);
});

it('takes no text that only white space or a letter of another script makes bad', () => {
  expect(suggested(specOf({ equals: 'New York' }, 'New York'), String.raw`/^\s*New\s+York\s*$/`)).toEqual([]);
  expect(suggested(specOf({ matches: '^\\w+$' }, 'Ada'), "['Ada', 'Zoë', 'A-Z']")).toEqual(['A-Z']);
  expect(suggested(specOf({ matches: '^[A-Za-z]+$' }, 'Ada'), "['Ada', 'Zoë']")).toEqual(['Zoë']);
});

it('reads a function, and the files that a module imports', async () => {
  const folder = scratch({
    'check.mjs':
      "import { KINDS } from './kinds.mjs';\nexport default (it) => !it?.status || KINDS.includes(it.status);",
    'kinds.mjs': "export const KINDS = ['open', 'paid', 'void'];",
  });
  const inFunction = (it) => !it?.status || ['open', 'paid', 'void'].includes(it.status);
  for (const verifier of [inFunction, join(folder, 'check.mjs')]) {
    const { findings } = await audit({ spec: status, verifier });
    expect(JSON.stringify(findings)).toContain('void');
  }
});
