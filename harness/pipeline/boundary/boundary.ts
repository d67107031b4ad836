// Stands in for every server that the program connects to. It works out what the client speaks, reads each request or
// mail, and does with it what the run's policy says.
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectSecurely, TLSSocket } from 'node:tls';
import type { Authority } from './certificates.js';
import { createHttpServer } from './http.js';
import { splice, stall } from './network.js';
import { addressText, isLoopback } from './patterns.js';
import { serveMail } from './smtp.js';
import type { Address, Network, Policy } from './types.js';

const TLS_HANDSHAKE = 0x16;
const HTTP_REQUEST = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|QUERY|CONNECT) (\/|\*|https?:|\S+ HTTP)/;
const USUAL_PORTS: Record<string, 'http' | 'smtp'> = {
  80: 'http',
  443: 'http',
  25: 'smtp',
  587: 'smtp',
  1025: 'smtp',
  2525: 'smtp',
  8025: 'smtp',
};
const MAIL_OVER_TLS = 465;
/** A client that says nothing for this long waits for a greeting, as one of SMTP does. */
const SILENCE_MS = 1500;
/** An address that is allowed is asked sooner whether it has a greeting of its own. */
const ALLOWED_SILENCE_MS = 50;

/** What outlasts a run. */
export interface BoundaryMemory {
  authority: Authority;
  /** What each address has been seen to speak, so that only the first mail to it waits for its greeting. */
  spoken: Map<string, 'http' | 'smtp'>;
}

export interface BoundaryOptions extends BoundaryMemory {
  network: Network;
  policy: Policy;
  /** Whether this port on loopback is the recorder's, or that of a server which the program started. */
  isOwn(port: number): Promise<boolean>;
}

export interface Boundary {
  /** Takes a connection that was meant for this address. */
  admit(socket: Socket, to: Address): void;
  /** Takes a connection from a client that was told to use a proxy. */
  admitProxied(socket: Socket): void;
  /** How many connections are still to be read, or wait for an answer. */
  busy(): number;
}

export function createBoundary({ network, policy, isOwn, authority, spoken }: BoundaryOptions): Boundary {
  const busy = new Set<object>();
  const dialOwn = async ({ host, port }: Address): Promise<Socket | undefined> =>
    isLoopback(host) && (await isOwn(Number(port))) ? network.dial(Number(port)) : undefined;
  const http = createHttpServer({ policy, dial, dialOwn, admit, relay, busy });

  function secured(socket: Socket, { host }: Address): Socket {
    return new TLSSocket(socket, {
      isServer: true,
      secureContext: authority.contextFor(host),
      SNICallback: (name, done) => done(null, authority.contextFor(name)),
    }).on('error', () => socket.destroy());
  }

  /** For a connection whose content is not read. `upstream` has been opened already if the server spoke first. */
  function relay(socket: Socket, to: Address, secure: boolean, upstream?: Socket): void {
    const decision = policy.decide({ protocol: 'other', to });
    // A connection to a database stays open for as long as the program runs.
    if (decision.action !== 'stall') busy.delete(socket);
    if (decision.action === 'pass') {
      splice(socket, upstream ?? dial(to, secure));
      return;
    }
    upstream?.destroy();
    if (decision.action === 'stop') socket.destroy();
    else socket.resume().on('end', () => socket.destroy());
    if (decision.action === 'stall') stall(socket, decision);
  }

  function admit(socket: Socket, to: Address, secure = false): void {
    const allowed = policy.allows(to);
    const takesMail = !allowed || policy.claims(to, 'smtp');
    const speaks = spoken.get(addressText(to)) ?? policy.speaks(to) ?? USUAL_PORTS[to.port];
    const expectsGreeting = to.port === MAIL_OVER_TLS ? secure : speaks === 'smtp';
    let upstream: Socket | undefined;
    const timers: NodeJS.Timeout[] = [];
    const hangUp = (): unknown => socket.destroy();
    const settle = (): void => {
      for (const timer of timers) clearTimeout(timer);
      socket.off('data', onClient).off('end', hangUp);
      upstream?.off('data', onServer);
    };
    const greet = (): void => {
      settle();
      upstream?.destroy();
      busy.delete(socket);
      const onSpoken = (): unknown => secure || spoken.set(addressText(to), 'smtp');
      serveMail(socket, { to, policy, secure, secured: (plain) => secured(plain, to), onSpoken, busy });
    };

    function onClient(first: Buffer): void {
      settle();
      upstream?.destroy();
      socket.pause().unshift(first);
      const isHidden = allowed && !policy.claims(to, 'http') && !policy.claims(to, 'smtp');
      // gRPC offers only HTTP/2, which the boundary does not speak.
      const isUnreadable = first.includes('\x02h2') && !first.includes('http/1.1');
      if (first[0] === TLS_HANDSHAKE && !secure && !isHidden && !isUnreadable) {
        const inner = secured(socket, to);
        busy.delete(socket);
        busy.add(inner.on('close', () => busy.delete(inner)));
        // A client that does not trust the authority gives up here, with its content unread.
        const unread = (): unknown => policy.decide({ protocol: 'other', to });
        inner.on('close', unread).once('secure', () => admit(inner.off('close', unread), to, true));
      } else if (HTTP_REQUEST.test(first.toString('latin1', 0, 300))) {
        spoken.set(addressText(to), 'http');
        http.serve(socket, { to, secure });
      } else relay(socket, to, secure);
    }

    function onServer(first: Buffer): void {
      settle();
      upstream?.pause().unshift(first);
      if (takesMail && first.toString('latin1').startsWith('220')) greet();
      else relay(socket, to, secure, upstream);
    }

    busy.add(socket);
    socket.allowHalfOpen = true;
    socket.on('close', () => {
      settle();
      busy.delete(socket);
      upstream?.destroySoon();
    });
    socket.on('data', onClient).on('end', hangUp).resume();
    if (speaks === 'http') return;
    if (takesMail) timers.push(setTimeout(greet, expectsGreeting ? 0 : SILENCE_MS));
    const giveUp = (): unknown => takesMail || timers.push(setTimeout(hangUp, SILENCE_MS));
    const askServer = (): void => {
      upstream = dial(to, secure).on('data', onServer).on('error', giveUp);
    };
    if (allowed) timers.push(setTimeout(askServer, ALLOWED_SILENCE_MS));
  }

  return { admit, admitProxied: (socket) => http.serve(socket), busy: () => busy.size };
}

/** A connection to the real server. */
function dial({ host, port }: Address, secure: boolean): Socket {
  const address = { host, port: Number(port) };
  const socket = secure ? connectSecurely({ ...address, servername: isIP(host) ? undefined : host }) : connect(address);
  return socket.on('error', () => {});
}
