import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { saying } from './testing/trace.js';
import { changedTraces, strayFiles } from './verify.js';

const messages = (findings) => [...findings].map(({ message }) => message);
const STRAY = 'is not the next attempt of any run';

it.each([
  ['real/openai-s10.jsonl', undefined],
  ['real/openai-s10.a2.jsonl', undefined],
  ['real/openai-s10.a12.jsonl', undefined],
  ['real/openai-s10.jsonl.77.partial', undefined],
  ['real/Thumbs.db', undefined],
  ['.DS_Store', undefined],
  ['real/openai-s10.a13.jsonl', STRAY],
  ['real/openai-s10.a1.jsonl', STRAY],
  ['real/openai-s10.jsonl.bak', STRAY],
  ['notes.txt', "runs/notes.txt is not a cell's folder"],
])('under runs/, all but litter must be an attempt that was read: %s', (name, message) => {
  expect(messages(strayFiles(scratch({ [`runs/${name}`]: '' }), () => 12))).toEqual(saying(message));
});

it('a folder with no runs has no stray file', () => {
  expect([...strayFiles(scratch(), () => 0)]).toEqual([]);
});

it.each([
  [['a'], ['a'], undefined],
  [['a'], ['b'], 'The trace changed'],
  [['a'], ['a', 'b'], 'A trace was added'],
  [undefined, ['a'], 'A trace was added'],
  [['a', 'b'], ['a'], 'The trace of an attempt is gone'],
  [['a'], undefined, 'The ledger lists this run'],
])("a run's traces are compared with the ledger's list: %j, then %j", (stored, derived, message) => {
  const runs = (traces) => (traces ? [{ cell: 'real', run: 'openai-s1', traces }] : []);
  expect(messages(changedTraces(runs(stored), runs(derived)))).toEqual(saying(message));
});
