import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readReply } from './read.js';
import { rewriteResponse, withFreshIds } from './rewrite.js';
import { scriptedResponse } from './scripted/model.js';
import { type Exchange, WIRES } from './types.js';

const said = {
  text: 'Here it is.',
  toolCalls: ['check', 'send'].map((name) => ({ name, arguments: { text: 'good' } })),
};

describe.each(WIRES.flatMap((wire) => [false, true].map((stream) => ({ wire, stream }))))(
  '$wire, stream $stream',
  ({ wire, stream }) => {
    const asked = { wire, request: { path: '', body: JSON.stringify({ model: 'm', stream }) } };
    const plain = scriptedResponse(() => said, asked) as NonNullable<Exchange['response']>;
    const response = { ...plain, body: plain.body.replace('"role"', '"signature":"kept","role"') };
    const exchange = { call: 1, attempt: 1, durationMs: 0, ...asked, response };
    const reply = readReply(exchange);

    test('any text and any arguments take the place of the old ones, and fields that we do not read stay', () => {
      const anyText = fc.string({ unit: 'grapheme', minLength: 1 });
      const holds = fc.property(anyText, anyText, (text, argument) => {
        const toolCalls = [
          reply.toolCalls[0],
          { ...reply.toolCalls[1], arguments: JSON.stringify({ text: argument }) },
        ];
        const rewritten = rewriteResponse(exchange, { text, toolCalls });
        expect(readReply({ wire, response: rewritten })).toEqual({ ...reply, text, toolCalls });
        expect(rewritten.body).toContain('"signature":"kept"');
      });
      fc.assert(holds, { seed: 1, numRuns: 25 });
    });

    test('no part of a stream still says the old thing', () => {
      const toolCalls = reply.toolCalls.map((call) => ({ ...call, arguments: '{"text":"bad"}' }));
      expect(rewriteResponse(exchange, { text: 'No.', toolCalls }).body).not.toMatch(/good|Here|it is/);
    });

    test('a tool call can be left out, and the other keeps its id', () => {
      const toolCalls = reply.toolCalls.slice(1);
      expect(readReply({ wire, response: rewriteResponse(exchange, { text: '', toolCalls }) })).toMatchObject({
        text: '',
        toolCalls,
      });
    });

    test('a reply that is given again says the same under other ids', () => {
      const again = readReply({ wire, response: withFreshIds(response) });
      expect(again.toolCalls.map(({ id: _, ...call }) => call)).toEqual(
        reply.toolCalls.map(({ id: _, ...call }) => call),
      );
      expect(new Set([...again.toolCalls, ...reply.toolCalls].map(({ id }) => id)).size).toBe(4);
    });
  },
);
