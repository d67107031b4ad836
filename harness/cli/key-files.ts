import type { Json } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { readTextFile } from '../base/text-file.js';
import { readPrivateKey, readPublicKey } from '../gate/signing/keys.js';

const keyLimit = { maxBytes: 64 * 1024 };

export function readPublicKeyFile(file: string): string {
  return readPublicKey(readTextFile(file, keyLimit), file).pem;
}

export function readPrivateKeyFile(file: string): string {
  const pem = readTextFile(file, keyLimit);
  readPrivateKey(pem, file);
  return pem;
}

export function readSignedFile(file: string): Json {
  return parseJson(readTextFile(file), file);
}
