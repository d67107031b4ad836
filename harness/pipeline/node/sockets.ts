// Leads each connection to mustfail's boundary, whatever library makes it, and keeps names from being looked up.
import dgram from 'node:dgram';
import dns from 'node:dns';
import { existsSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import tls from 'node:tls';
import { isLoopback } from '../boundary/patterns.js';
import type { Detour } from '../protocol.js';
import { ask, settings, variables } from './harness.js';
import { wrap } from './wrap.js';

const DISCARD_PORT = 9;
const LOOPBACK = '127.0.0.1';

/** The name behind each address that was made up for it. */
const names = new Map<string, string>();

export function leadToBoundary(): void {
  wrap(net.Socket.prototype, 'connect', (connect, args, socket) => {
    // Node's own callers have put the arguments in this form already.
    const [options, onConnect] = Array.isArray(args[0]) ? args[0] : Reflect.get(net, '_normalizeArgs')(args);
    const detour = detourOf(options);
    if (!detour) return connect(...args);
    connect({ ...options, ...detour }, onConnect ?? undefined);
    // TLS that is begun later checks the certificate against this.
    return Object.assign(socket, { _host: options.host });
  });
  wrap(net.Server.prototype, 'listen', (listen, args, self) => {
    const server = self as net.Server;
    listen(...args);
    mark(server);
    return server.prependOnceListener('listening', () => mark(server));
  });
  wrap(tls, 'createSecureContext', (create, args) => {
    const secure = create(...args) as tls.SecureContext;
    secure.context.addCACert(settings.authority);
    return secure;
  });
  stopDatagrams();
  makeUpAddresses();
}

/** What to connect to instead, if anything. */
function detourOf({ path, host, port }: Partial<net.TcpNetConnectOpts & net.IpcNetConnectOpts>): object | undefined {
  if (path) {
    const isAbstract = path.startsWith('\0');
    const isOutside = path !== variables.MUSTFAIL_CHANNEL && (isAbstract || existsSync(path));
    return isOutside && orderFor('unix', pathOf(path), true).stopped ? { path: settings.servers } : undefined;
  }
  const door = port === undefined ? undefined : orderFor(host || 'localhost', Number(port)).port;
  return door === undefined ? undefined : { host: LOOPBACK, port: door, family: 4, localAddress: undefined };
}

function orderFor(host: string, port: number | string, fixed = false): Detour {
  if ((host === 'unix' || isLoopback(host) || host === hostname()) && existsSync(markerOf(port))) return {};
  const order = ask<Detour>({ type: 'connect', host: names.get(host) ?? host, port, fixed });
  return fixed && names.has(host) ? { stopped: true } : order;
}

function markerOf(port: number | string): string {
  return join(settings.servers, String(port).replace(/[/\\]/g, '%'));
}

function pathOf(path: string): string {
  return path.startsWith('\0') ? path.replaceAll('\0', '@') : resolve(path);
}

function mark(server: net.Server): void {
  const address = server.address();
  if (address) writeFileSync(markerOf(typeof address === 'string' ? pathOf(address) : address.port), '');
}

/** A datagram that may not leave goes to the port whose purpose is to discard it. */
function stopDatagrams(): void {
  for (const method of ['send', 'connect']) {
    wrap(dgram.Socket.prototype, method, (send, args) => {
      const given = args.filter((each) => typeof each !== 'function');
      // `send` takes the message, and perhaps an offset and a length, before the port.
      const at = method === 'connect' ? 0 : given.length > 3 ? 3 : 1;
      const [port, host = 'localhost'] = given.slice(at);
      if (!port || typeof host !== 'string' || !orderFor(host, Number(port), true).stopped) return send(...args);
      return send(...given.slice(0, at), DISCARD_PORT, undefined, ...args.slice(given.length));
    });
  }
}

/** Each name gets an address from the range that is kept for tests of networks, where no real server is. */
function makeUpAddresses(): void {
  const addressFor = (name: unknown): unknown => {
    if (typeof name !== 'string' || name === '' || net.isIP(name) || isLoopback(name)) return name;
    if (name === hostname()) return LOOPBACK;
    const known = [...names.values()].indexOf(name);
    const number = known < 0 ? names.size : known;
    const address = `198.18.${Math.floor(number / 250)}.${(number % 250) + 1}`;
    names.set(address, name);
    return address;
  };
  const recordsOf = (method: string, name: unknown): unknown[] =>
    method === 'resolve6' ? [] : [isLoopback(String(name)) ? LOOPBACK : addressFor(name)];
  for (const owner of [dns, dns.promises])
    wrap(owner, 'lookup', (lookup, [name, ...rest]) => lookup(addressFor(name), ...rest));
  for (const method of ['resolve4', 'resolve6']) {
    for (const owner of [dns, dns.Resolver.prototype])
      wrap(owner, method, (_, args) => process.nextTick(args.at(-1) as () => void, null, recordsOf(method, args[0])));
    for (const owner of [dns.promises, dns.promises.Resolver.prototype])
      wrap(owner, method, async (_, [name]) => recordsOf(method, name));
  }
}
