// The boundary's mail server. It offers STARTTLS, takes any password, and passes nothing on.
import type { Socket } from 'node:net';
import { MAX_BODY_BYTES } from '../../../recorder/call.js';
import { partsOfMail } from './bodies.js';
import type { Address, Policy } from './types.js';

interface MailOptions {
  to: Address;
  policy: Policy;
  secure: boolean;
  secured(socket: Socket): Socket;
  /** The client has shown that it speaks SMTP. */
  onSpoken(): void;
  busy: Set<object>;
}

export function serveMail(socket: Socket, options: MailOptions, greets = true): void {
  const { to, policy, secure, busy } = options;
  let [pending, spoke] = ['', !greets];
  let recipients: string[] = [];
  /** The lines of the message, while one is being given. */
  let message: string[] | undefined;
  /** How many lines of a login are still to come. */
  let credentials = 0;
  const say = (...lines: string[]): unknown => socket.write(lines.map((line) => `${line}\r\n`).join(''));

  function onCommand(line: string): unknown {
    if (credentials > 0) return say(--credentials > 0 ? `334 ${btoa('Password:')}` : '235 Accepted');
    const [verb = '', ...words] = line.toUpperCase().split(' ');
    if (verb === 'EHLO' || verb === 'HELO') {
      spoke = true;
      options.onSpoken();
      const offers = ['8BITMIME', 'SMTPUTF8', ...(secure ? [] : ['STARTTLS'])].map((offer) => `250-${offer}`);
      return verb === 'HELO' ? say('250 mustfail') : say('250-mustfail', ...offers, '250 AUTH PLAIN LOGIN XOAUTH2');
    }
    if (!spoke) return socket.destroy();
    switch (verb) {
      case 'STARTTLS':
        socket.off('data', onData).pause();
        return socket.write('220 Ready\r\n', () =>
          serveMail(options.secured(socket), { ...options, secure: true }, false),
        );
      case 'AUTH':
        credentials = (words[0] === 'LOGIN' ? 3 : 2) - words.length;
        return say(credentials === 0 ? '235 Accepted' : `334 ${btoa(credentials === 2 ? 'Username:' : 'Password:')}`);
      case 'MAIL':
        recipients = [];
        busy.add(socket);
        return say('250 OK');
      case 'RCPT':
        recipients.push(/<([^<>]*)>/.exec(line)?.[1] ?? line.slice(8));
        return say('250 OK');
      case 'DATA':
        message = [];
        return say('354 Go on');
      case 'QUIT':
        return socket.end('221 Bye\r\n');
      default:
        return say(verb === 'RSET' || verb === 'NOOP' ? '250 OK' : '502 Unknown command');
    }
  }

  async function onMessage(lines: string[]): Promise<void> {
    const parts = await partsOfMail(Buffer.from(lines.join('\r\n'), 'latin1'), recipients);
    const decision = policy.decide({ protocol: 'smtp', to, parts });
    busy.delete(socket);
    say(decision.action === 'answer' && decision.status < 400 ? '250 Queued' : '554 mustfail stopped this mail');
  }

  function unreadable(): void {
    policy.decide({ protocol: 'other', to });
    socket.destroy();
  }

  function onData(chunk: Buffer): void {
    if (socket.bytesRead > MAX_BODY_BYTES) unreadable();
    const lines = (pending + chunk.toString('latin1')).split(/\r?\n/);
    pending = lines.pop() ?? '';
    for (const line of lines) {
      if (!message) onCommand(line);
      else if (line !== '.') message.push(line.replace(/^\./, ''));
      else {
        onMessage(message).catch(unreadable);
        message = undefined;
      }
    }
    // A client of another protocol may wait for more with no end of line.
    if (!spoke && !/^(EHLO|HELO)/i.test(pending + 'EHLO'.slice(pending.length))) socket.destroy();
  }

  socket.on('data', onData).on('end', () => socket.end());
  socket.on('close', () => busy.delete(socket));
  socket.on('close', () => spoke || unreadable()).resume();
  if (greets) say('220 mustfail ESMTP');
}
