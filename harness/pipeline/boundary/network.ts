// The two networks in which the boundary can stand: this machine's loopback, and that of a sandbox.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import type { DoorwayAnswer, DoorwayOrder, NetworkState } from '../protocol.js';
import type { Decision, Network } from './types.js';

export function localNetwork(): Network {
  return networkOf({
    async listen(port) {
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      return server;
    },
    async dial(port) {
      const socket = connect({ port, host: 'localhost', autoSelectFamily: true });
      await once(socket, 'connect');
      return socket;
    },
    look: async () => undefined,
  });
}

/**
 * The doorway is the first process in the sandbox. It makes each socket there and hands it out, so nothing is copied
 * between the two networks. `onAnswer` must be given what it sends.
 */
export function sandboxNetwork(
  send: (order: DoorwayOrder) => void,
): Network & { onAnswer(answer: DoorwayAnswer, handle: unknown): void; onExit(): void } {
  const waiting = new Map<number, (answer: DoorwayAnswer, handle?: unknown) => void>();
  let [orders, closed] = [0, false];
  /** The doorway also sends this unasked, as the program ends. */
  let last: NetworkState | undefined;
  const ask = <Handle>(order: DoorwayOrder): Promise<DoorwayAnswer & { handle: Handle }> =>
    new Promise((resolve, reject) => {
      if (closed) return reject(new Error('The sandbox has ended.'));
      waiting.set(++orders, (answer, handle) =>
        answer.error ? reject(new Error(answer.error)) : resolve({ ...answer, handle: handle as Handle }),
      );
      send({ ...order, id: orders });
    });
  const network = networkOf({
    listen: async (port) => (await ask<Server>({ type: 'listen', port })).handle,
    dial: async (port) => (await ask<Socket>({ type: 'dial', port })).handle,
    async look() {
      if (!closed) last = (await ask({ type: 'look' })).seen;
      return last;
    },
  });
  return {
    ...network,
    onAnswer(answer, handle) {
      if (answer.id === 0) last = answer.seen;
      waiting.get(answer.id)?.(answer, handle);
      waiting.delete(answer.id);
    },
    onExit() {
      closed = true;
      for (const [id, answer] of waiting) answer({ id, error: 'The sandbox has ended.' });
    },
  };
}

function networkOf(sockets: Pick<Network, 'dial' | 'look'> & { listen(port: number): Promise<Server> }): Network {
  const servers = new Map<number, Server>();
  const open = new Set<Socket>();
  let closed = false;
  const keep = (socket: Socket): Socket => {
    open.add(socket.on('error', () => {}).on('close', () => open.delete(socket)));
    return socket;
  };
  const close = (): void => {
    closed = true;
    for (const server of servers.values()) server.close();
    for (const socket of open) socket.destroy();
  };
  return {
    async listen(onConnection, wanted = 0) {
      const server = (await sockets.listen(wanted)).on('connection', (socket) => onConnection(keep(socket)));
      const { port } = server.address() as AddressInfo;
      servers.set(port, server);
      if (closed) close();
      return port;
    },
    dial: async (port) => keep(await sockets.dial(port)),
    async look() {
      const seen = await sockets.look().catch(() => undefined);
      return seen && { ...seen, listening: seen.listening.filter((port) => !servers.has(port)) };
    },
    close,
  };
}

/** Joins two connections, so that each ends and breaks with the other. */
export function splice(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as [Socket, Socket][]) {
    from.allowHalfOpen = true;
    from.on('error', () => to.destroy()).on('close', () => to.destroySoon());
    from.pipe(to);
  }
}

/** Gives no answer, and hangs up if the client has not done so in time. */
export function stall(socket: Socket, { ms, onTimeUp }: Extract<Decision, { action: 'stall' }>): void {
  const timer = setTimeout(() => {
    onTimeUp();
    socket.destroy();
  }, ms);
  socket.on('close', () => clearTimeout(timer));
}
