import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { responsesWriter } from '../../recorder/scripted/responses.js';

/**
 * An endpoint for what the scripted model cannot say. The model's name is the reply, as JSON:
 * `{ status }` fails, `{ stall: true }` never answers, and `{ arguments }` calls `note` with that raw text, then answers.
 * With `turns` it makes that many such calls, under one id; with `unstreamed` it ignores `stream`.
 */
export async function startEndpoint() {
  async function answer(request, response) {
    const body = await json(request);
    const wanted = JSON.parse(body.model);
    if (wanted.stall) return;
    const send = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (wanted.status) return send(wanted.status, { error: { type: 'test_error', message: 'the endpoint broke' } });

    const turn = (body.messages ?? body.input).filter(
      ({ role, type }) => role === 'assistant' || type === 'function_call',
    ).length;
    const args = turn < (wanted.turns ?? 1) ? wanted.arguments : undefined;
    const id = 'reply_1';
    if (request.url.endsWith('/messages')) return send(200, messagesReply(id, args));
    if (request.url.endsWith('/responses')) {
      const toolCalls = args === undefined ? [] : [{ id: 'call_1', name: 'note', arguments: args }];
      const speech = {
        id,
        model: 'm',
        text: args === undefined ? 'Recovered.' : '',
        toolCalls,
        stop: 'end',
        usage: { input: 1, output: 1 },
      };
      if (!body.stream || wanted.unstreamed) return send(200, responsesWriter.reply(speech));
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(responsesWriter.stream(speech));
    }
    const [message, finish_reason] = chatReply(args);
    if (!body.stream || wanted.unstreamed) return send(200, { id, choices: [{ index: 0, message, finish_reason }] });
    const chunks = [{ delta: message }, { delta: {}, finish_reason }].map((choice) =>
      JSON.stringify({ id, choices: [{ index: 0, ...choice }] }),
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end([...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
  }
  // A fault of this endpoint's own must fail its test at once, and not leave it to time out.
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, close: () => server.close().closeAllConnections() };
}

function chatReply(args) {
  if (args === undefined) return [{ role: 'assistant', content: 'Recovered.' }, 'stop'];
  const call = { index: 0, id: 'call_1', type: 'function', function: { name: 'note', arguments: args } };
  return [{ role: 'assistant', content: null, tool_calls: [call] }, 'tool_calls'];
}

/** This format carries arguments as a JSON value, so text that is no JSON arrives as a string. */
function parsed(args) {
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}

function messagesReply(id, args) {
  const [block, stop_reason] =
    args === undefined
      ? [{ type: 'text', text: 'Recovered.' }, 'end_turn']
      : [{ type: 'tool_use', id: 'call_1', name: 'note', input: parsed(args) }, 'tool_use'];
  return { id, type: 'message', role: 'assistant', content: [block], stop_reason };
}
