import { expect, it } from 'vitest';
import { completion } from '../testing/endpoint.js';
import { faultResponse, injectionProblems } from './model.js';

const asked = { call: 1, attempt: 1, wire: 'chat', request: { path: '', body: '{"model":"m","messages":[]}' } };
const ofModel = { status: 200, headers: {}, body: JSON.stringify(completion({ content: 'PASS' })) };

it.each(['outage', 'refusal', 'empty', 'cut_off', 'both_verdicts'])(
  "tells an injected %s from a model's reply",
  (injected) => {
    const problems = (response) => [...injectionProblems([{ ...asked, injected, response }])].length;
    expect([problems(faultResponse(injected, asked)), problems(ofModel)]).toEqual([0, 1]);
  },
);
