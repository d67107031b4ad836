import { randomUUID } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { createLine } from './channel.js';
import { listen, type Switchboard } from './server.js';
import type { Channel, ChannelOptions, Recorder, RecorderOptions } from './types.js';

const defaults = { port: 0, maxAttempts: 6, stallMs: 120_000 };

/** Starts a proxy on loopback. Each channel opened on it has its own token, source of answers and exchanges. */
export async function startRecorder(options: RecorderOptions = {}): Promise<Recorder> {
  const { endpoint, throttle, maxAttempts = defaults.maxAttempts, stallMs = defaults.stallMs } = options;
  const upstream =
    endpoint && (await import('./upstream/upstream.js')).createUpstream({ endpoint, maxAttempts, stallMs, throttle });
  const switchboard: Switchboard = { lines: new Map(), guestLines: [] };
  const server = await listen(options.port ?? defaults.port, switchboard);
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;

  function open(channelOptions: ChannelOptions = {}): Channel {
    const token = `mustfail-${randomUUID()}`;
    const line = createLine(channelOptions, upstream?.forward, stallMs);
    switchboard.lines.set(token, line);
    if (channelOptions.guests) switchboard.guestLines.push(line);
    return {
      baseUrls: { chat: `${origin}/v1`, responses: `${origin}/v1`, messages: origin },
      token,
      exchanges: line.exchanges,
      get fatal() {
        return line.fatal;
      },
      send: line.send,
      close() {
        switchboard.lines.delete(token);
        switchboard.guestLines = switchboard.guestLines.filter((other) => other !== line);
        return line.close();
      },
    };
  }

  async function close(): Promise<void> {
    const stopped = new Promise((resolve) => server.close(resolve));
    await Promise.all([...switchboard.lines.values()].map((line) => line.close()));
    server.closeAllConnections();
    await Promise.all([stopped, upstream?.close()]);
  }

  return { port, open, close };
}
