import { expect, test } from 'vitest';
import { agreed, bySigns, Inquiry } from './inquiry.js';

/** Each call is named by its kind, which is also its subject. */
function causesOf(causes, wrong, right = []) {
  const inquiry = new Inquiry(
    causes.map(([id, signs]) => ({ id, predict: (kind) => bySigns(signs, kind, kind === 'plain') })),
  );
  for (const kind of wrong) inquiry.add(kind, true, kind.replace(/ \d$/, ''));
  for (const kind of right) inquiry.add(kind, false);
  return Object.fromEntries(inquiry.causes());
}

test('one right verdict that a cause says is wrong refutes it', () => {
  const causes = [['tolerance', { always: ['far', 'close'] }]];
  expect(causesOf(causes, ['far', 'close'])).toEqual({ far: 'tolerance', close: 'tolerance' });
  expect(causesOf(causes, ['far'], ['close'])).toEqual({});
});

test('a probe gives no cause if its plain form went wrong too', () => {
  const causes = [['markup', { often: ['bold'] }]];
  expect(causesOf(causes, ['bold'], ['plain', 'bold'])).toEqual({ bold: 'markup' });
  expect(causesOf(causes, ['bold', 'plain'])).toEqual({});
});

test('a cause needs a call that speaks for it', () => {
  const causes = [['sets', { often: ['reordered'], also: ['repeated'] }]];
  expect(causesOf(causes, ['repeated'])).toEqual({});
  expect(causesOf(causes, ['repeated', 'reordered'])).toEqual({ repeated: 'sets', reordered: 'sets' });
});

test('the cause that accounts for most is given, and of equals the earlier', () => {
  const causes = [
    ['sign', { always: ['negated'] }],
    ['digits', { always: ['negated'], often: ['shifted'] }],
    ['zero', { always: ['zero'] }],
  ];
  expect(causesOf(causes, ['negated'])).toEqual({ negated: 'sign' });
  expect(causesOf(causes, ['negated', 'shifted', 'zero'])).toEqual({
    negated: 'digits',
    shifted: 'digits',
    zero: 'zero',
  });
});

test('a cause must account for every call of a subject, which causes of one id may share', () => {
  const [first, second] = ['cut 1', 'cut 2'].map((kind) => ['window', { always: [kind] }]);
  expect(causesOf([first], ['cut 1', 'cut 2'])).toEqual({});
  expect(causesOf([first, second], ['cut 1', 'cut 2'])).toEqual({ cut: 'window' });
  expect(causesOf([first, second], ['cut 1'], ['cut 2'])).toEqual({ cut: 'window' });
});

test('versions of a cause commit it only to what they all predict', () => {
  expect(
    [
      [true, true],
      [true, false],
      [false, false],
    ].map(agreed),
  ).toEqual(['wrong', 'possible', undefined]);
});
