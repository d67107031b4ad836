import { generateKeyPairSync } from 'node:crypto';

/** Ed25519, in PEM: PKCS #8 and SPKI. */
export interface Keys {
  privateKey: string;
  publicKey: string;
}

export function generateKeys(): Keys {
  return generateKeyPairSync('ed25519', {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
}
