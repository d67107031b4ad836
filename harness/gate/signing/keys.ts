import { createPrivateKey, createPublicKey, generateKeyPairSync, hash, type KeyObject } from 'node:crypto';
import { MustfailError } from '../../base/error.js';
import { rememberingLast } from '../../base/maps.js';

/** Ed25519, in PEM: PKCS #8 and SPKI. */
export interface Keys {
  privateKey: string;
  publicKey: string;
}

/** @internal */
interface PublicKey {
  object: KeyObject;
  /** In one spelling, so that two of them can be compared. */
  pem: string;
  /** SHA-256 of its SPKI bytes. */
  id: string;
}

/** Reading a key takes longer than checking a signature with it, and a gate checks every receipt with the same one. */
const parsePublicKey = rememberingLast(createPublicKey);
const described = new WeakMap<KeyObject, PublicKey>();

export function generateKeys(): Keys {
  return generateKeyPairSync('ed25519', {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
}

/** @internal */
export function readPrivateKey(pem: string, place = 'The key'): KeyObject {
  return read(createPrivateKey, pem, `${place} is not an unencrypted Ed25519 private key in PEM.`);
}

/** @internal */
export function readPublicKey(pem: string, place = 'The key'): PublicKey {
  // Node would derive the public half in silence, and the secret would stay with a process that should not hold it.
  if (String(pem).includes('PRIVATE KEY')) {
    throw new MustfailError('input', `${place} is a private key. Give the public one, and keep this one secret.`);
  }
  return describe(read(parsePublicKey, pem, `${place} is not an Ed25519 public key in PEM.`));
}

export function publicHalfOf(privateKey: string, place?: string): string {
  return describe(createPublicKey(readPrivateKey(privateKey, place))).pem;
}

/** @internal */
export function keyIdOf(privateKey: KeyObject): string {
  return describe(createPublicKey(privateKey)).id;
}

function describe(object: KeyObject): PublicKey {
  const key = described.get(object) ?? {
    object,
    pem: object.export({ type: 'spki', format: 'pem' }).toString(),
    id: hash('sha256', object.export({ type: 'spki', format: 'der' })),
  };
  described.set(object, key);
  return key;
}

function read(create: (pem: string) => KeyObject, pem: string, problem: string): KeyObject {
  const message = `${problem} Make a pair with: mustfail receipt keygen`;
  let key: KeyObject;
  try {
    // The key may be a Buffer, or come from an environment variable in which line breaks are written as \n.
    key = create(String(pem).replaceAll('\\n', '\n').trim());
  } catch (cause) {
    throw new MustfailError('input', message, { cause });
  }
  if (key.asymmetricKeyType !== 'ed25519') throw new MustfailError('input', message);
  return key;
}
