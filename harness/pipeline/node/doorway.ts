// The first process in a sandbox. It makes sockets there for mustfail, which stays outside, and then runs the program.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { constants } from 'node:os';
import type { DoorwayAnswer, DoorwayOrder, NetworkState } from '../protocol.js';

const LISTENING = /^ *\d+: \w+:(\w+) \w+:\w+ 0A /gm;

process.on('message', (order: DoorwayOrder) => {
  const answer = (fields: Omit<DoorwayAnswer, 'id'>, handle?: Server | Socket, then?: () => void): unknown =>
    process.send?.({ id: order.id, ...fields }, handle, undefined, then);
  const fail = ({ message }: Error): unknown => answer({ error: message });

  if (order.type === 'listen') {
    const server = createServer().on('error', fail);
    server.listen(order.port, '127.0.0.1', () => answer({}, server, () => server.close()));
  } else if (order.type === 'dial') {
    const socket = connect({ port: order.port, host: 'localhost', autoSelectFamily: true }, () => answer({}, socket));
    socket.on('error', fail);
  } else if (order.type === 'run') {
    const env = { ...order.env, MUSTFAIL_CHANNEL: process.env.MUSTFAIL_CHANNEL };
    spawn(order.command, { shell: true, env, stdio: 'inherit' }).on('exit', (code, signal) =>
      process.send?.({ id: 0, seen: look() }, () => process.exit(signal ? 128 + constants.signals[signal] : code)),
    );
  } else answer({ seen: look() });
});

function look(): NetworkState {
  const read = (name: string): string =>
    existsSync(`/proc/net/${name}`) ? readFileSync(`/proc/net/${name}`, 'latin1') : '';
  // Each protocol has a line of names and a line of counts.
  const rows = read('snmp')
    .split('\n')
    .map((line) => line.split(' '));
  const count = (name: string): number => {
    const at = rows.findIndex((row) => row.includes(name));
    return Number(rows[at + 1]?.[Number(rows[at]?.indexOf(name))] ?? 0);
  };
  return {
    listening: [...(read('tcp') + read('tcp6')).matchAll(LISTENING)].map(([, port]) => Number(`0x${port}`)),
    failed: { route: count('OutNoRoutes'), connection: count('AttemptFails'), datagram: count('NoPorts') },
  };
}
