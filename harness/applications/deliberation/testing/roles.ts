import { completion, json, serve } from '../../../../recorder/testing/endpoint.js';
import { ROLES } from '../types.js';

export const question = 'Did the cache help?';
export const evidence = ['Latency fell from 180 ms to 120 ms.', 'The trial ran for three days.'];

const sound = {
  producer: 'It cut latency by a third [1].',
  challenger: 'Three days prove little.',
  critic: '- The cache is only the likely cause.\n- A lasting gain is not shown.',
  synthesizer: 'ANSWER: Latency fell [1].\nThe cache is only the likely cause.\nA lasting gain is not shown.',
};

export const cutOff = (content) => (response) =>
  json(response, 200, { choices: [{ message: { role: 'assistant', content }, finish_reason: 'length' }] });

/** A loopback endpoint that gives each role, in turn, its sound reply or the one in `said`: a text or a handler. */
export async function serveRoles(said = {}) {
  const asked = [];
  const server = await serve((response, { body }) => {
    const request = JSON.parse(body);
    const isProbe = request.max_tokens === 1;
    if (isProbe) return json(response, 400, { error: { message: 'No such temperature.' } });
    const reply = { ...sound, ...said }[ROLES[asked.push(request) - 1]];
    return typeof reply === 'string' ? json(response, 200, completion({ content: reply })) : reply(response);
  });
  const options = { question, evidence, model: 'small', endpoint: { baseUrl: server.url } };
  return { ...server, asked, options };
}
