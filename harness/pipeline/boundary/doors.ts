// The ports on the program's loopback that lead to the boundary: one for each address that its hooks ask about, one that
// is the proxy of its other processes, and in a sandbox those that it would otherwise find closed.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UNHOOKED } from '../../../ledger/pipeline/types.js';
import type { RunPolicy } from '../outbound.js';
import type { Detour } from '../protocol.js';
import { type BoundaryMemory, createBoundary } from './boundary.js';
import { splice } from './network.js';
import { addressText, isLoopback } from './patterns.js';
import type { Address, Decision, Network, Outgoing } from './types.js';

/** Nothing listens here, so a connection is refused as one to a server that is down would be. */
const CLOSED_PORT = 1;
/** How long the boundary may take over what a program sent just before it ended. */
const DRAIN_MS = 2000;
const UNIX_SOCKETS = '/proc/net/unix';
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy'];

interface DoorOptions {
  network: Network;
  policy: RunPolicy;
  memory: BoundaryMemory;
  recorderPort: number;
  /** The folder that is to have a file for each port that belongs to the run. The hooks write to it too. */
  servers: string;
  onError(error: unknown): void;
}

export interface Doors {
  /** Gives the variables that send a process with no hooks to the proxy. */
  open(sandboxed: boolean): Promise<Record<string, string>>;
  detourFor(asked: Address & { fixed?: boolean }): Promise<Detour>;
  isBusy(): boolean;
  /** When the last call came, or 0. */
  lastCall(): number;
  close(): Promise<void>;
}

export function openDoors({ network, policy, memory, recorderPort, servers, onError }: DoorOptions): Doors {
  const ours = new Set<number>();
  const doors = new Map<string, Promise<number>>();
  let [lastCall, closed] = [0, false];
  /** Which kinds of failure in the sandbox's network can be those of hooked calls. */
  const explained = { connection: false, datagram: false };
  const mark = (port: number): number => {
    if (!closed) writeFileSync(join(servers, String(port)), '');
    return port;
  };
  const listen = async (onConnection: (socket: Socket) => void, wanted?: number): Promise<number> => {
    const port = await network.listen(onConnection, wanted);
    ours.add(port);
    return port;
  };
  const isMarked = (port: Address['port']): boolean => !closed && readdirSync(servers).includes(String(port));

  async function isOwn(port: number): Promise<boolean> {
    const own = isMarked(port) || ((await network.look())?.listening.includes(port) ?? false);
    if (own) mark(port);
    return own;
  }

  function decide(outgoing: Outgoing): Decision {
    try {
      lastCall = Date.now();
      if (!closed) return policy.decide(outgoing);
    } catch (error) {
      onError(error);
    }
    return { action: 'stop' };
  }

  const boundary = createBoundary({ ...memory, network, policy: { ...policy, decide }, isOwn });
  mkdirSync(servers);
  for (const port of [CLOSED_PORT, recorderPort]) ours.add(mark(port));

  return {
    async open(sandboxed) {
      const toRecorder = (socket: Socket): void => splice(socket, connect(recorderPort, '127.0.0.1'));
      if (sandboxed) await listen(toRecorder, recorderPort);
      // A database's driver may make its sockets in C. A port that two patterns name is opened by the first.
      for (const to of sandboxed ? policy.namedPorts : [])
        await listen((socket) => boundary.admit(socket, to), Number(to.port)).catch(() => {});
      const proxy = `http://127.0.0.1:${mark(await listen(boundary.admitProxied))}`;
      const variables = [...PROXY_VARIABLES.map((name) => [name, proxy]), ['no_proxy', '']];
      return Object.fromEntries(
        variables.flatMap(([name = '', value = '']) => [name, name.toUpperCase()].map((each) => [each, value])),
      );
    },

    async detourFor({ host, port, fixed }) {
      const to = { host, port };
      if (isLoopback(host) && (await isOwn(Number(port)))) return {};
      if (fixed) {
        if (host === 'unix' && isLeftOver(String(port)) && !policy.allows(to)) return { stopped: true };
        explained.datagram ||= host !== 'unix';
        return { stopped: decide({ protocol: 'other', to }).action !== 'pass' };
      }
      const failure = policy.onConnect(to);
      explained.connection ||= failure === 'refused';
      if (failure === 'refused') return { port: CLOSED_PORT };
      const key = `${addressText(to)} ${failure}`;
      if (!doors.has(key)) doors.set(key, listen((socket) => boundary.admit(socket, to)).then(mark));
      return { port: await doors.get(key), silent: failure === 'silent' };
    },

    isBusy: () => boundary.busy() > 0,
    lastCall: () => lastCall,

    async close() {
      for (let waited = 0; boundary.busy() > 0 && waited < DRAIN_MS; waited += 5) await sleep(5);
      const { route = 0, connection = 0, datagram = 0 } = (await network.look())?.failed ?? {};
      // A client may try one of the program's own servers too early, or at an address on which that does not listen.
      const hasServers = readdirSync(servers).some((name) => Number(name) && !ours.has(Number(name)));
      const isUnexplained =
        route > 0 || (connection > 0 && !explained.connection && !hasServers) || (datagram > 0 && !explained.datagram);
      if (isUnexplained) decide({ protocol: 'other', to: { host: UNHOOKED, port: '*' } });
      policy.finish(isMarked);
      closed = true;
      network.close();
    },
  };
}

/** A process that is killed leaves its socket's file behind, as tsx does, and a call to that goes to nobody. */
function isLeftOver(path: string): boolean {
  return existsSync(UNIX_SOCKETS) && !readFileSync(UNIX_SOCKETS, 'utf8').includes(`${basename(path)}\n`);
}
