import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { apiPaths, deliver, errorResponse, httpCaller, MAX_BODY_BYTES, POSTED_RESOURCES } from './call.js';
import { createChannel, type ServedChannel } from './channel.js';
import type { Arrival } from './types.js';
import { type Channel, type ChannelOptions, type Recorder, type RecorderOptions, WIRES } from './types.js';
import { LABEL_HEADER, offeredKeys } from './upstream/headers.js';

const defaults = { port: 0, maxAttempts: 6, stallMs: 120_000 };

/** A recorder with no socket, for calls from this process alone. */
interface Relay {
  open(options?: ChannelOptions, onClose?: () => void): ServedChannel;
  close(): Promise<void>;
}

export async function createRelay(options: RecorderOptions): Promise<Relay> {
  const { endpoint, throttle, maxAttempts = defaults.maxAttempts, stallMs = defaults.stallMs } = options;
  const upstream =
    endpoint && (await import('./upstream/upstream.js')).createUpstream({ endpoint, maxAttempts, stallMs, throttle });
  const channels = new Set<ServedChannel>();
  return {
    open(channelOptions = {}, onClose = () => {}) {
      const channel = createChannel(
        channelOptions,
        upstream?.forward,
        stallMs,
        () => channels.delete(channel) && onClose(),
      );
      channels.add(channel);
      return channel;
    },
    async close() {
      await Promise.all([...channels].map((channel) => channel.close()));
      await upstream?.close();
    },
  };
}

/** The open channels, as the server finds them. */
interface Routes {
  byToken: Map<string, ServedChannel>;
  /** Those that take callers with no token, oldest first. */
  forGuests: ServedChannel[];
}

/** Starts a proxy on loopback. Each channel opened on it has its own token, source of answers and exchanges. */
export async function startRecorder(options: RecorderOptions = {}): Promise<Recorder> {
  const relay = await createRelay(options);
  const routes: Routes = { byToken: new Map(), forGuests: [] };
  const server = await listen(options.port ?? defaults.port, routes);
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;
  const baseUrls = { chat: `${origin}/v1`, responses: `${origin}/v1`, messages: origin };

  function open(channelOptions: ChannelOptions = {}): Channel {
    const token = `mustfail-${randomUUID()}`;
    const channel = relay.open(channelOptions, () => {
      routes.byToken.delete(token);
      routes.forGuests = routes.forGuests.filter((other) => other !== channel);
    });
    routes.byToken.set(token, channel);
    if (channelOptions.guests) routes.forGuests.push(channel);
    return Object.assign(channel, { token, baseUrls: { ...baseUrls } });
  }

  async function close(): Promise<void> {
    const stopped = new Promise((resolve) => server.close(resolve));
    await relay.close();
    server.closeAllConnections();
    await stopped;
  }

  return { port, open, close };
}

/** Clients disagree on whether a base URL ends in `/v1`, so it may come never, once or twice. Azure's have their own. */
const PATH_PREFIX = /^(\/v1){0,2}(\/openai(\/v1|\/deployments\/\w[\w.-]*)?)?/;

/** What a request asks for, if the channel takes that. */
function askedBy(
  { method, url = '', headers }: IncomingMessage,
  { resources }: ChannelOptions,
): Pick<Arrival, 'wire' | 'resource'> | undefined {
  const path = url.replace(/\?.*/, '').replace(PATH_PREFIX, '');
  const wire = WIRES.find((wire) => apiPaths[wire] === path);
  if (wire) return method === 'POST' ? { wire } : undefined;
  const resource = POSTED_RESOURCES.find((resource) => apiPaths[resource] === path);
  if (resources && method === 'POST' && resource) return { wire: 'chat', resource };
  if (!resources || method !== 'GET' || path !== apiPaths.models) return undefined;
  return { wire: headers['anthropic-version'] ? 'messages' : 'chat', resource: 'models' };
}

async function listen(port: number, routes: Routes): Promise<Server> {
  // Idle connections stay open: closing one just as a client reuses it would look like a failed call.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => route(request, response, routes));
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    const reason = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new MustfailError('environment', `Could not listen on port ${port}: ${reason}. Choose another.`, { cause });
  }
  return server;
}

function route(request: IncomingMessage, response: ServerResponse, { byToken, forGuests }: Routes): void {
  const { url = '', method, headers } = request;
  const caller = httpCaller(response);
  const refuse = (status: number, message: string): void =>
    deliver(caller, { response: errorResponse(status, `mustfail: ${message}`) });

  const own = offeredKeys(headers).reduce<ServedChannel | undefined>(
    (found, key) => found ?? byToken.get(key),
    undefined,
  );
  // Any web page can post to loopback, and a browser always says so in `Origin`.
  const channel = own ?? (headers.origin === undefined ? forGuests.at(-1) : undefined);
  const asked = channel && askedBy(request, channel.options);
  if (!channel) refuse(401, "The API key is not this run's token. Use the key that mustfail gave with the base URL.");
  else if (!asked) {
    channel.options.onUnsupported?.(`${method} ${url.replace(/\?.*/, '')}`);
    const further = channel.options.resources ? ', /v1/embeddings, /v1/moderations and GET /v1/models' : '';
    refuse(404, `The recorder takes only POST /v1/chat/completions, /v1/responses and /v1/messages${further}.`);
  } else {
    readBody(request, (body) => {
      const label = headers[LABEL_HEADER]?.toString();
      const sent = { label, request: { path: url, body: body ?? '' }, tooLarge: body === undefined };
      const pending = channel.take({ ...asked, ...sent, headers, guest: !own, caller });
      response.on('close', () => response.writableEnded || pending.abandon());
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

/** The variables that send a child process's model calls through a channel, with its token in place of any key. */
export function callerEnvironment({ baseUrls, token }: Channel): Record<string, string> {
  const direct = process.env.no_proxy || process.env.NO_PROXY;
  // Python's clients would otherwise send even a loopback call to HTTP_PROXY.
  const noProxy = direct === '*' ? direct : [direct, '127.0.0.1'].filter(Boolean).join(',');
  return {
    OPENAI_BASE_URL: baseUrls.chat,
    // The older name, which some frameworks still read first.
    OPENAI_API_BASE: baseUrls.chat,
    OPENAI_API_KEY: token,
    ANTHROPIC_BASE_URL: baseUrls.messages,
    ANTHROPIC_API_KEY: token,
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  };
}
