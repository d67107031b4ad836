import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MustfailError, messageOf } from '../../base/error.js';
import { printable } from '../../base/printable.js';
import { generateKeys } from '../../gate/signing/key-pair.js';
import { readPublicKey } from '../../gate/signing/keys.js';
import { print, printJson } from '../output.js';

export interface KeygenFlags {
  out: string;
  json?: boolean;
}

export function keygen({ out, json }: KeygenFlags): void {
  const isFolder = out === '' || out.endsWith('/') || (existsSync(out) && statSync(out).isDirectory());
  const stem = isFolder ? join(out, 'mustfail') : out.replace(/\.(key|pub)$/, '');
  const [privateKeyFile, publicKeyFile] = [`${stem}.key`, `${stem}.pub`];
  const taken = [privateKeyFile, publicKeyFile].find((file) => existsSync(file));
  if (taken) throw new MustfailError('usage', `${taken} exists, and a key is never overwritten. Give another --out.`);

  const { privateKey, publicKey } = generateKeys();
  try {
    mkdirSync(dirname(stem), { recursive: true });
    writeFileSync(privateKeyFile, privateKey, { flag: 'wx', mode: 0o600 });
    writeFileSync(publicKeyFile, publicKey, { flag: 'wx' });
  } catch (cause) {
    throw new MustfailError('environment', `Could not write the keys: ${messageOf(cause)}.`, { cause });
  }

  if (json) printJson({ privateKeyFile, publicKeyFile, keyId: readPublicKey(publicKey).id });
  else {
    print(`${printable(privateKeyFile)} is the private key. Keep it secret, and out of version control.`);
    print(`${printable(publicKeyFile)} is the public key. Give it to whoever checks what you sign.`);
  }
}
