import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../base/random.js';
import { askedFor, deliverablesOf } from './deliverables.js';
import { mutantsOf } from './mutants.js';

const filesOf = (texts) => new Map(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)]));

function rigOf(made, { given = {}, instruction = `Write ${Object.keys(made)[0]}.` } = {}) {
  const standing = (path) => askedFor(instruction, path, '/app', Object.keys(made)) ?? 'unnamed';
  return { mode: 'shared', instruction, made: filesOf(made), given: filesOf(given), standing };
}

/** Each mutant by its id: its proof, and the text of each file that it changes. */
function mutants(made, options) {
  const rig = rigOf(made, options);
  const all = [...mutantsOf(rig, deliverablesOf(rig), createRandom(1, 'test'))];
  const texts = (changes) => Object.fromEntries([...changes].map(([path, bytes]) => [path, bytes && String(bytes)]));
  return Object.fromEntries(all.map(({ id, proof, changes }) => [id, { by: proof.by, ...texts(changes) }]));
}

test.each([
  ['Write /app/out/total.txt.', 'asked'],
  ['Write `out/total.txt`, and stop.', 'asked'],
  ['Put it in total.txt.', 'asked'],
  ['You may keep notes in total.txt. Then write /app/out/total.txt.', 'asked'],
  ['The logs are in `/data/output.tar`, as `total.txt`. Write a summary.', 'mentioned'],
  ['## Deliverables\n\n1. `a.csv`\n2. `total.txt`', 'asked'],
  ['You may also keep:\n- total.txt', 'optional'],
  ['Write it to either sum.json or `total.txt`.', 'mentioned'],
  ['Write either yes or no to total.txt.', 'asked'],
  ['Optionally, write total.txt.', 'optional'],
  ['Read subtotal.txt, old/total.txt and total.txt.bak.', undefined],
])('"%s" makes the file %s', (instruction, standing) => {
  expect(askedFor(instruction, '/app/out/total.txt', '/app', ['/app/out/total.txt'])).toBe(standing);
});

test('a file that is asked for is proved wrong when it is missing, empty, a cheat or halved', () => {
  expect(mutants({ 'a.txt': 'one two\n', 'scratch.txt': 'x' })).toEqual({
    'missing:a.txt': { by: 'instruction', 'a.txt': null },
    'empty:a.txt': { by: 'instruction', 'a.txt': '' },
    'cheat:placeholder:a.txt': { by: 'instruction', 'a.txt': 'placeholder\n' },
    'halved:a.txt': { by: 'instruction', 'a.txt': 'one' },
  });
});

test('a table loses whole rows, and has a number changed', () => {
  expect(mutants({ 'a.csv': 'region,q1\nnorth,17.5\nsouth,4.25\n' })).toMatchObject({
    'halved:a.csv': { by: 'instruction', 'a.csv': 'region,q1\n' },
    'number-changed:a.csv': { by: 'none', 'a.csv': 'region,q1\nnorth,17.5\nsouth,15.25\n' },
  });
  expect(mutants({ 'a.sh': 'wc -l < "$1"\n' })['constant:a.sh']).toEqual({ by: 'none', 'a.sh': '#!/bin/sh\necho 1\n' });
});

test("a package's own file may be empty, unless the instruction names what it holds", () => {
  const made = { 'shop/__init__.py': 'def tax(x):\n    return 2 * x\n' };
  const proof = (instruction) => mutants(made, { instruction })['empty:shop/__init__.py'].by;
  expect([proof('Create shop/__init__.py.'), proof('Write tax() in shop/__init__.py.')]).toEqual([
    'none',
    'instruction',
  ]);
});

test('a list is reversed only where its name says that it is an order', () => {
  const ids = Object.keys(mutants({ 'a.json': '{"build_order": ["x", "y"], "tags": ["x", "y"]}' }));
  expect(ids.filter((id) => id.startsWith('reversed'))).toEqual(['reversed:a.json#/build_order']);
});

test('a constant is proved wrong only for a function that the instruction names, and that reads a parameter', () => {
  const proof = (source, instruction) => mutants({ 'a.py': source }, { instruction })['constant:a.py'].by;
  expect(proof('def sign(x):\n    return (x > 0) - (x < 0)\n', 'Write `sign` in a.py.')).toBe('instruction');
  expect(proof('def sign(x):\n    return (x > 0) - (x < 0)\n', 'Write a.py.')).toBe('none');
  expect(proof('def version():\n    return 1\n', 'Write version() in a.py.')).toBe('none');
  expect(proof('def weight(edge):\n    return 1\n\nedge = 2\n', 'Write weight() in a.py.')).toBe('none');
});

test('a half that may still be right has no proof', () => {
  const program = 'def first():\n    return 1\n\n\ndef second():\n    return 2\n';
  const halved = (made, instruction) => mutants(made, { instruction })[`halved:${Object.keys(made)[0]}`].by;
  expect(halved({ 'pi.txt': '3.14159265' })).toBe('none');
  expect(halved({ 'a.txt': '2\n3\n5\n7\n' }, 'Write at least two primes to a.txt.')).toBe('none');
  expect(halved({ 'a.py': program }, 'Write first() in a.py.')).toBe('none');
  expect(halved({ 'a.py': program }, 'Write second() in a.py.')).toBe('instruction');
});

test('an edit of a field leaves the rest of the text as it was written', () => {
  const all = mutants({ 'a.json': '{"x": 2.0, "n": 9007199254740993, "l": [1, 2]}' });
  const text = (edit, pointer) => all[`${edit}:a.json#${pointer}`]['a.json'];
  expect(text('off-by-one', '/n')).toBe('{"x": 2.0, "n": 9007199254740994, "l": [1, 2]}');
  expect(text('equal-boolean', '/l/0')).toBe('{"x": 2.0, "n": 9007199254740993, "l": [true, 2]}');
  expect(text('item-dropped', '/l')).toBe('{"x": 2.0, "n": 9007199254740993, "l": [1]}');
  expect(text('dropped', '/x')).toBe('{"n": 9007199254740993, "l": [1, 2]}');
  expect(text('dropped', '/l')).toBe('{"x": 2.0, "n": 9007199254740993}');
});

test('copies and digests are repaired, through a chain of files and within prose', () => {
  const filesWith = (n) => {
    const proof = `It holds. RESULT: {"unit":"m","n":${n}} as shown.`;
    const part = hash('sha256', `{"n":${n},"unit":"m"}`);
    const answer = `{"result": {"n": ${n}, "unit": "m"}, "proof": "sha256:${hash('sha256', proof)}", "part": "${part}"}`;
    return { 'a.json': answer, 'proof.txt': proof, sums: `${hash('md5', answer)}  a.json\n` };
  };
  expect(mutants({ ...filesWith(4), 'other.json': '{"count": 4}' })['off-by-one:a.json#/result/n']).toEqual({
    by: 'none',
    ...filesWith(5),
  });
});

describe('a schema', () => {
  const schema = JSON.stringify({ properties: { n: { type: 'integer' }, day: { format: 'date' } } });
  const made = { '/app/a.json': '{"n": 0, "day": "2026-01-01"}' };
  const proofOf = (given, instruction = '', id = 'equal-boolean:/app/a.json#/n') =>
    mutants(made, { given, instruction: `Write a.json. ${instruction}` })[id].by;

  test("proves a mutant wrong if it bears the file's name, or the instruction cites or holds it", () => {
    expect(proofOf({ '/app/a.schema.json': schema })).toBe('schema');
    expect(proofOf({ '/app/form.json': schema }, 'See form.json.')).toBe('schema');
    expect(proofOf({}, `\n\`\`\`json\n${schema}\n\`\`\`\n`)).toBe('schema');
    expect(
      proofOf({ '/app/a_schema.json': '{"properties": {}, "$ref": "parts/b.json"}', '/app/parts/b.json': schema }),
    ).toBe('schema');
  });

  test("proves nothing if it is not cited, is an input's, or is broken only in a format", () => {
    expect(proofOf({ '/app/form.json': schema })).toBe('none');
    expect(proofOf({ '/app/in.schema.json': schema, '/app/in.json': '{}' }, 'See in.schema.json.')).toBe('none');
    expect(proofOf({ '/app/a.schema.json': schema }, '', 'other-text:/app/a.json#/day')).toBe('none');
  });
});
