import { expect, test } from 'vitest';
import { createWritten } from './written.js';

const TEXT = "We have refunded order ORD-1 in full, and it's on its way.";
const written = createWritten();
written.add(JSON.stringify({ order_id: 'ORD-1', key: 'b7e23ec29af22b0b4e41da31', amount: 42.5, body: TEXT }));

test.each([
  ['cut short', TEXT.slice(0, 30)],
  ['in markup', TEXT.replace(/\S+/g, '<b>$&</b>')],
  ['in base64', Buffer.from(`To: a@b.test\r\n\r\n${TEXT}`).toString('base64url')],
  ['escaped for a URL', `text=${encodeURIComponent(TEXT)}`],
  ['in JSON within JSON', JSON.stringify({ blocks: [{ text: TEXT }] })],
])("the model's text is found %s", (_, sent) => {
  expect(written.placeIn({ json: { id: 'ORD-1', note: sent } })).toEqual({ text: TEXT, at: 'json.note' });
});

test('ids and numbers that the model gave are no text of its own', () => {
  const body = JSON.stringify({ order_id: 'ORD-1', key: 'b7e23ec29af22b0b4e41da31', amount: 42.5 });
  expect(written.carriedBy({ body })).toBeUndefined();
});
