import { expect, it } from 'vitest';
import { isOpen } from '../../controls/prove.js';
import { audit, defineSpec } from '../../index.js';
import { numbersIn, readingsOfNumbers } from './numbers.js';

it.each([
  ['返金額は3,980円です。', [3980]],
  ['价格是1299.50元', [1299.5]],
  ['가격은3,980원', [3980]],
  ['ราคา1,250บาท', [1250]],
  ['残高は-500円', [-500]],
  ['100円-200円', [100, 200]],
  ['1万2,000円', [1]],
  ['USD1,250', [1250]],
  ['EUR19.99 or JPY500', [19.99, 500]],
  ['USD-50', [-50]],
  ['Rs.1,250 and Rp15,000 and руб100', [1250, 15000, 100]],
  ['US$1,250', [1250]],
  ['R19.99, total1,250.5', [19.99, 1250.5]],
  ['_1,250_ and __7__', [1250, 7]],
  ['-$1,200.50 and 1.2e3 and .5', [-1200.5, 1200, 0.5]],
  ['ORD-12, 3-4, No.5', [12, 3, 4, 5]],
  ['A12, item_3, GPT4.5, v1.20, v1.2.3, x86_64, 0x1F', [0]],
  ['₹1,25,000.50 and 12,34,56,789', [125000.5, 123456789]],
  ['19,99 € and EUR 5,5 and -1.234,56 and 1 234,50 zł', [19.99, 5.5, -1234.56, 1234.5]],
  ["CHF 1'250.50 and 12\u202f000", [1250.5, 12000]],
  ['３，９８０円 and ٣٥٠٫٥ and ४२', [3980, 350.5, 42]],
  ['(3,4), 10,20,30 €, 1,250 €, 1.250 €, 3 100', [3, 4, 10, 20, 30, 1250, 1.25, 3, 100]],
  ['[0.125,30] (2.375,2) [1.500,25] pen,2.375,20', [0.125, 30, 2.375, 2, 1.5, 25, 2.375, 20]],
  ['row 4,2 $19.99 and 7,12\n€ 40', [4, 2, 19.99, 7, 12, 40]],
  ['$25,3 and $19,2024 and pen,$25,30', [25, 3, 19, 2024, 25, 30]],
  ['R$ 1.234,50 and 1.234,5 € and €1.234,567', [1234.5, 1234.5, 1234.567]],
  ['[5,10,100]', [5, 10100]],
])('%s holds %j', (text, numbers) => {
  expect(numbersIn(text).map(({ value }) => value.toNumber())).toEqual(numbers);
});

it.each([
  ['sizes 5,10,100', [[510100], [5, 10, 100]]],
  [
    '1,2,100,2500',
    [
      [1, 2100, 2500],
      [1, 2, 100, 2500],
    ],
  ],
  [
    '1.250 € or EUR 3.000, not $1.250',
    [
      [1.25, 3, 1.25],
      [1250, 3000, 1.25],
    ],
  ],
  ['[100,250]', [[100250], [100, 250]]],
  ['100,250 and 1,25,000 and ₹5,10,100 and Rs. 5,10,100', [[100250, 125000, 510100, 510100]]],
])('%s can be read as %j', (text, readings) => {
  expect(readingsOfNumbers(text).map((found) => found.map(({ value }) => value.toNumber()))).toEqual(readings);
});

it('holds 5,10,100 against neither the artifact nor a verifier', async () => {
  const [plain, list] = ['The size is 100 pieces.', 'The sizes are 5,10,100 pieces.'].map((artifact) => ({
    artifact,
    context: {},
  }));
  const spec = defineSpec({
    id: 'a',
    clauses: [{ id: 'size', near: { value: 100, within: 0 } }],
    examples: [plain, list],
  });
  expect([isOpen(spec, plain, []), isOpen(spec, list, [])]).toEqual([false, true]);
  const numeral = /-?(?:(?<![\d,])\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/g;
  const verifier = (text) => (text.match(numeral) ?? []).some((found) => Number(found.replaceAll(',', '')) === 100);
  expect((await audit({ spec, verifier })).result).toBe('pass');
});
