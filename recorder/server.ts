import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { MAX_BODY_BYTES, wirePaths } from './call.js';
import { deliver, errorResponse, httpCaller } from './caller.js';
import type { Line } from './channel.js';
import type { Wire } from './types.js';
import { LABEL_HEADER, offeredKeys } from './upstream/headers.js';

export interface Switchboard {
  lines: Map<string, Line>;
  /** The lines that take callers with no token, oldest first. */
  guestLines: Line[];
}

/** Clients disagree on whether a base URL ends in `/v1`, so it may come never, once or twice. */
const wireOfPath = new Map(
  Object.entries(wirePaths).flatMap(([wire, path]) => ['', '/v1', '/v1/v1'].map((to) => [to + path, wire as Wire])),
);

export async function listen(port: number, switchboard: Switchboard): Promise<Server> {
  // Idle connections stay open: closing one just as a client reuses it would look like a failed call.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => route(request, response, switchboard));
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    const reason = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new MustfailError('environment', `Could not listen on port ${port}: ${reason}. Choose another.`, { cause });
  }
  return server;
}

function route(request: IncomingMessage, response: ServerResponse, { lines, guestLines }: Switchboard): void {
  const { url = '', method, headers } = request;
  const caller = httpCaller(response);
  const refuse = (status: number, message: string): void =>
    deliver(caller, { response: errorResponse(status, `mustfail: ${message}`) });

  const own = offeredKeys(headers).reduce<Line | undefined>((found, key) => found ?? lines.get(key), undefined);
  // Any web page can post to loopback, and a browser always says so in `Origin`.
  const line = own ?? (headers.origin === undefined ? guestLines.at(-1) : undefined);
  const wire = wireOfPath.get(url.split('?', 1)[0] as string);
  if (!line) refuse(401, "The API key is not this run's token. Use the key that mustfail gave with the base URL.");
  else if (!wire || method !== 'POST') {
    refuse(404, 'The recorder takes only POST /v1/chat/completions, /v1/responses and /v1/messages.');
  } else {
    readBody(request, (body) => {
      const label = headers[LABEL_HEADER]?.toString();
      const asked = { wire, label, request: { path: url, body: body ?? '' }, tooLarge: body === undefined };
      const flight = line.take({ ...asked, headers, guest: !own, caller });
      response.on('close', () => response.writableEnded || flight.abandon());
    });
  }
}

/** Gives `undefined` for a body past the limit, which is still read to its end so that the client hears the refusal. */
function readBody(request: IncomingMessage, then: (body: string | undefined) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  request.on('end', () => then(size > MAX_BODY_BYTES ? undefined : Buffer.concat(chunks).toString()));
}
