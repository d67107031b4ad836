import { expect, it } from 'vitest';
import { exchange, saying, toolCall, toolResult, traceOf } from '../testing/trace.js';
import { checkWire } from './wire.js';

const problems = (events, end) => [...checkWire(traceOf(events, end))];
const UNSEEN = 'The wire does not show the call of deliver';
const asks = [['deliver']];
const [first, second] = [toolResult({ n: 1 }), toolResult({ n: 2 })];

it.each([
  ['a mended name', ['De-liver'], {}, true],
  ['a dropped and an added argument', ['deliver', { to: 'a' }], { cc: 'b' }, true],
  ['a coerced argument', ['deliver', { n: '1' }], { n: 1 }, true],
  ['a default in place of null', ['deliver', { to: null }], { to: ['a'] }, true],
  ['a redacted argument', ['deliver', { key: '[redacted-key]' }], { key: 'sk-1' }, true],
  ['the same arguments', ['deliver', { to: ['a'] }], { to: ['a'] }, true],
  ['one changed argument', ['deliver', { to: 'a', n: 1 }], { to: 'b', n: 1 }, false],
  ['another name', ['verify'], {}, false],
])('whether a tool that ran with %s is the one that the model asked for', (_, asked, given, fits) => {
  expect(problems([exchange({ asks: [asked] }), toolCall('deliver', given), first])).toEqual(saying(!fits && UNSEEN));
});

it('one request for a tool accounts for one run of it', () => {
  const runs = [toolCall(), first, toolCall(), second];
  const shown = exchange({ shown: [first.text, second.text] });
  expect(problems([exchange({ asks: [...asks, ...asks] }), ...runs, shown])).toEqual([]);
  expect(problems([exchange({ asks }), ...runs, shown])).toEqual(saying(UNSEEN));
});

it('a result must be new in the next request, though ids repeat', () => {
  const twice = (shown) => [
    ...[exchange({ asks }), toolCall(), first],
    ...[exchange({ asks, shown: [first.text] }), toolCall(), first],
    exchange({ shown }),
  ];
  expect(problems(twice([first.text, first.text]))).toEqual([]);
  expect(problems(twice([second.text, first.text]))).toEqual(saying(UNSEEN));
});

it("a judge's question is no turn of the agent's, but a last request that offers no tools is", () => {
  const around = (last) => [exchange({ asks }), toolCall(), exchange({ tools: [] }), first, exchange(last)];
  expect(problems(around({ shown: [first.text] }))).toEqual([]);
  expect(problems(around({ shown: [second.text] }))).toEqual(saying(UNSEEN));
  expect(problems(around({ shown: [second.text], tools: [] }))).toEqual(saying(UNSEEN));
});

it.each([
  ['Error: no such tool.', false],
  ['{"error":"no such tool"}', false],
  ['{"verified":true}', true],
  ['{"result":{"delivered":false}}', true],
])('a framework may answer a call itself, but not for the gate: %s', (text, refused) => {
  expect(problems([exchange({ asks }), exchange({ shown: [text] })])).toEqual(saying(refused && 'no tool returned'));
});

it('sees a copied call wherever it stands and however long it took, but lets a task run its agent twice', () => {
  const [ask, answer] = [exchange({ asks }), exchange({ says: 'Sent.', shown: [first.text] })];
  const once = [ask, toolCall(), first, answer];
  expect(problems([...once, { ...ask, durationMs: 7 }])).toEqual(saying('call 3 is a copy'));
  expect(problems([...once, { ...answer, durationMs: 7 }])).toEqual(saying('call 3 is a copy'));
  expect(problems([...once, ...once])).toEqual([]);
});

it('a call cannot stand before the one that it follows from', () => {
  const [ask, answer] = [exchange({ asks }), exchange({ shown: [first.text] })];
  const swapped = [{ ...answer, call: 2 }, toolCall(), first, { ...ask, call: 1 }];
  expect(problems(swapped)).toEqual(saying('call 2 stands before call 1'));
});

it('a model call may be lost only from a run that was cut short', () => {
  const calls = [exchange(), { ...exchange(), call: 3 }];
  expect(problems(calls)).toEqual(saying('Model call 2 is missing'));
  expect(problems(calls, { ending: 'timeout' })).toEqual([]);
});
