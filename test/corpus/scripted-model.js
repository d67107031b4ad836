import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { modelAt } from '../../recorder/open-model.js';

/** Serves `answer(prompt)` on a loopback port, and gives its base URL. */
export async function scriptedEndpoint(answer) {
  const server = createServer(async (request, response) => {
    if (!request.url.endsWith('/chat/completions')) return response.writeHead(404).end();
    const { messages } = await json(request);
    const message = { role: 'assistant', content: answer(messages.at(-1).content) };
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' });
    response.end(JSON.stringify({ model: 'scripted', choices: [{ index: 0, finish_reason: 'stop', message }] }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** Gives `ask(prompt)` for a verifier in this process. An audit sees its calls, and can spoil them. */
export async function scriptedJudge(answer) {
  const baseUrl = await scriptedEndpoint(answer);
  const model = modelAt({ name: 'scripted', baseUrl, apiKey: 'none', wire: 'chat' });
  return async (prompt) => {
    const { reply } = await model.ask({ prompt });
    if (reply.error) throw new Error(reply.error);
    return reply.text ?? '';
  };
}
