// Loaded into a Node worker with `--import`: refuses every connection but to one loopback port, and logs them all.
import dgram from 'node:dgram';
import { appendFileSync } from 'node:fs';
import net from 'node:net';

const { port: allowed, log } = Object.fromEntries(new URL(import.meta.url).searchParams);

function check(target) {
  appendFileSync(log, `${target}\n`);
  if (target !== `127.0.0.1:${allowed}`) throw new Error(`Refused a connection to ${target}.`);
}

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const [first, host] = args.flat();
  check(typeof first === 'object' ? (first.path ?? `${first.host}:${first.port}`) : `${host}:${first}`);
  return connect.apply(this, args);
};
dgram.Socket.prototype.send = () => check('udp');
