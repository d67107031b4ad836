import type { ClaimsOptions, JsonObject } from 'mustfail';

/** Stands in for the model where a fault shows on one extraction only, which no model can be relied on to give. */
export function planted(extraction: JsonObject): ClaimsOptions['model'] {
  const text = JSON.stringify(extraction);
  return {
    ask: async () => ({
      status: 200,
      reply: { text, reasoning: '', toolCalls: [], stop: 'end', usage: null, reportedCost: null, error: null },
    }),
  };
}
