// Answers chat completions after DELAY_MS, and a GET with the count of them so far. Usage: node endpoint.mjs DELAY_MS
import { createServer } from 'node:http';
import { script } from '../../../dist/cells/tasks/order-draft/script.js';
import { scriptedResponse } from '../../../dist/recorder/scripted/model.js';

const delayMs = Number(process.argv[2]);
const answer = (request) => (request.tools.length > 0 ? script(request) : { text: 'A short answer. '.repeat(10) });
const replies = new Map();
let served = 0;

/** Each kind of reply is made once, so that the endpoint takes as little of the machine as it can. */
function replyTo(body) {
  const kind = [body.includes('"stream":true'), body.includes('"tools":'), body.split('"role":"tool"').length].join();
  if (!replies.has(kind)) replies.set(kind, scriptedResponse(answer, { wire: 'chat', request: { path: '', body } }));
  return replies.get(kind);
}

const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  if (request.method === 'GET') return response.end(String(served));
  let body = '';
  request.setEncoding('utf8').on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', () => {
    const reply = replyTo(body);
    const send = () => response.writeHead(reply.status, reply.headers).end(reply.body);
    served++;
    if (delayMs > 0) setTimeout(send, delayMs);
    else send();
  });
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
