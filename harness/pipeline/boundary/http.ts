// The boundary's HTTP server, which is also the proxy of programs that have no hooks.
import { createServer, type IncomingMessage, type RequestOptions, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { MAX_BODY_BYTES } from '../../../recorder/call.js';
import { jsonText } from '../../base/exact-json.js';
import { partsOfRequest } from './bodies.js';
import { splice, stall } from './network.js';
import { addressText } from './patterns.js';
import type { Address, Policy } from './types.js';

/** The proxy's own headers, and those that no longer hold once the whole body has been read. */
const NOT_FORWARDED = /^(connection|keep-alive|proxy-.*|transfer-encoding|expect)$/;

interface Route {
  to: Address;
  secure: boolean;
}

interface HttpOptions {
  policy: Policy;
  dial(to: Address, secure: boolean): Socket;
  /** A connection to the address, if it is one of the run's own servers. */
  dialOwn(to: Address): Promise<Socket | undefined>;
  admit(socket: Socket, to: Address): void;
  relay(socket: Socket, to: Address, secure: boolean): void;
  busy: Set<object>;
}

/** `serve` takes a connection with no route from a client of the proxy, whose requests say where they go. */
export function createHttpServer(options: HttpOptions): { serve(socket: Socket, route?: Route): void } {
  const { policy, dial, dialOwn, busy } = options;
  const routes = new WeakMap<Socket, Route>();

  function targetOf({ socket, url: target = '' }: IncomingMessage): Route & { url: URL } {
    const route = routes.get(socket);
    const origin = route && `${route.secure ? 'https' : 'http'}://${addressText(route.to)}`;
    const url = new URL(target.startsWith('/') ? origin + target : target);
    // A program that sets a proxy of its own names the real address in each request.
    return { url, ...(route && target.startsWith('/') ? route : routeOf(url)) };
  }

  async function onRequest(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { to, secure, url } = targetOf(incoming);
    const { method = 'GET' } = incoming;
    const body = await readBody(incoming);
    const headers = Object.fromEntries(Object.entries(incoming.headers).filter(([name]) => !NOT_FORWARDED.test(name)));
    const forward = (socket: Socket, changes: RequestOptions = {}, onStatus?: (status: number) => void): void => {
      const asked = { method, path: url.pathname + url.search, headers, createConnection: () => socket, ...changes };
      const onward = request(asked, (answer) => {
        onStatus?.(Number(answer.statusCode));
        const { 'keep-alive': _, ...own } = answer.headers;
        response.writeHead(Number(answer.statusCode), { ...own, connection: 'close' }).flushHeaders();
        pipeline(answer, response, () => {});
      });
      onward.on('error', () => response.destroy()).end(body);
      response.on('close', () => socket.destroy());
    };

    const own = routes.has(incoming.socket) ? undefined : await dialOwn(to);
    if (own) return forward(own);
    const parts = await partsOfRequest(url, incoming.headers, body);
    const decision = policy.decide({ protocol: 'http', to, method, url, parts });
    switch (decision.action) {
      case 'pass':
        return forward(dial(to, secure), {}, decision.onStatus);
      case 'model': {
        const recorder = new URL(decision.url);
        const keys = { authorization: `Bearer ${decision.key}`, 'x-api-key': decision.key };
        return forward(dial(routeOf(recorder).to, false), {
          path: recorder.pathname,
          headers: { ...headers, ...keys },
        });
      }
      case 'answer': {
        const { status, returns = {} } = decision;
        const isText = typeof returns === 'string';
        // Each request then has a connection of its own, so a cell can refuse the verifier's and no other.
        response.setHeader('connection', 'close').statusCode = status;
        response.setHeader('content-type', isText ? 'text/plain; charset=utf-8' : 'application/json');
        return void response.end(isText ? returns : jsonText(returns));
      }
      case 'stall':
        return stall(incoming.socket, decision);
      case 'stop':
        response.destroy();
    }
  }

  async function onTunnel({ url: target }: IncomingMessage, socket: Socket): Promise<void> {
    const { to } = routeOf(new URL(`https://${target}`));
    const own = await dialOwn(to);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    if (own) splice(socket, own);
    else options.admit(socket, to);
  }

  /** What follows an upgrade, such as a WebSocket, is not read. */
  async function onUpgrade(incoming: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const { to, secure, url } = targetOf(incoming);
    const headers = incoming.rawHeaders.map((text, at) => text + (at % 2 === 0 ? ': ' : '\r\n')).join('');
    const start = `${incoming.method} ${url.pathname}${url.search} HTTP/1.1\r\n${headers}\r\n`;
    socket.unshift(Buffer.concat([Buffer.from(start, 'latin1'), head]));
    options.relay(socket, to, secure);
  }

  const server = createServer((incoming, response) => {
    // A client that does not wait for the answer has gone before its request is read.
    busy.add(incoming);
    onRequest(incoming, response)
      .catch(() => unreadable(incoming.socket))
      .finally(() => busy.delete(incoming));
  })
    .on('connect', (incoming, socket: Socket) => onTunnel(incoming, socket).catch(() => socket.destroy()))
    .on('upgrade', (incoming, socket: Socket, head) => onUpgrade(incoming, socket, head).catch(() => socket.destroy()))
    .on('clientError', (error: NodeJS.ErrnoException, socket: Socket) =>
      error.code?.startsWith('HPE_') ? unreadable(socket) : socket.destroy(),
    );

  /** A request that is malformed or too large still counts as a call. */
  function unreadable(socket: Socket): void {
    const route = routes.get(socket);
    if (route) policy.decide({ protocol: 'other', to: route.to });
    socket.destroy();
  }

  return {
    serve(socket, route) {
      if (route) routes.set(socket, route);
      server.emit('connection', socket);
      socket.resume();
    },
  };
}

export function routeOf({ protocol, hostname, port }: URL): Route {
  const secure = protocol === 'https:';
  return { to: { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (secure ? 443 : 80)) }, secure };
}

export async function readBody(message: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of message) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error('The body is too large.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
