import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { modelAt } from '../../recorder/open-model.js';

/** Gives `ask(prompt)`, which reaches `answer` over a loopback port, so that an audit sees the call and can spoil it. */
export async function scriptedJudge(answer) {
  const server = createServer(async (request, response) => {
    const { messages } = await json(request);
    const message = { role: 'assistant', content: answer(messages.at(-1).content) };
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' });
    response.end(JSON.stringify({ model: 'scripted', choices: [{ index: 0, finish_reason: 'stop', message }] }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const model = modelAt({ name: 'scripted', baseUrl, apiKey: 'none', wire: 'chat' });
  return async (prompt) => {
    const { reply } = await model.ask({ prompt });
    if (reply.error) throw new Error(reply.error);
    return reply.text ?? '';
  };
}
