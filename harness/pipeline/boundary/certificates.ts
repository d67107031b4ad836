// A certificate authority that lives as long as this process, so that the boundary can read what a program sends over TLS.
// Only the programs that mustfail starts trust it, and its key is never written anywhere.
import { createHash, generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';

const DAY_MS = 24 * 60 * 60 * 1000;
const AUTHORITY = 'mustfail';
const OIDS = {
  ecdsaWithSha256: '2a8648ce3d040302',
  commonName: '550403',
  subjectKey: '551d0e',
  keyUsage: '551d0f',
  alternativeName: '551d11',
  basicConstraints: '551d13',
  authorityKey: '551d23',
  extendedKeyUsage: '551d25',
  serverAuthentication: '2b06010505070301',
};

export interface Authority {
  /** In PEM. */
  certificate: string;
  contextFor(host: string): SecureContext;
}

export function createAuthority(): Authority {
  const [own, server] = [keyPair(), keyPair()];
  const contexts = new Map<string, SecureContext>();

  function issue(subject: string, { info, id }: typeof own, extensions: Buffer[]): string {
    const algorithm = sequence(oid('ecdsaWithSha256'));
    const fields = sequence(
      der(0xa0, der(0x02, Buffer.of(2))),
      der(0x02, Buffer.of(1), randomBytes(15)),
      algorithm,
      nameOf(AUTHORITY),
      sequence(timeOf(Date.now() - DAY_MS), timeOf(Date.now() + 90 * DAY_MS)),
      nameOf(subject),
      info,
      der(
        0xa3,
        sequence(
          extension('subjectKey', der(0x04, id)),
          extension('authorityKey', sequence(der(0x80, own.id))),
          ...extensions,
        ),
      ),
    );
    const signature = der(0x03, Buffer.of(0), sign('sha256', fields, own.key));
    return new X509Certificate(sequence(fields, algorithm, signature)).toString();
  }

  const certificate = issue(AUTHORITY, own, [
    extension('basicConstraints', sequence(der(0x01, Buffer.of(0xff))), true),
    extension('keyUsage', der(0x03, Buffer.of(1, 0b110)), true),
  ]);
  return {
    certificate,
    contextFor(host) {
      const known = contexts.get(host);
      if (known) return known;
      const cert = issue('boundary', server, [
        extension('alternativeName', sequence(alternativeName(host))),
        extension('extendedKeyUsage', sequence(oid('serverAuthentication'))),
      ]);
      const context = createSecureContext({ key: server.key, cert });
      contexts.set(host, context);
      return context;
    },
  };
}

function keyPair(): { key: string; info: Buffer; id: Buffer } {
  const { privateKey, publicKey } = generateKeyPairSync('ec', {
    namedCurve: 'P-256',
    publicKeyEncoding: { type: 'spki', format: 'der' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  return { key: privateKey, info: publicKey, id: createHash('sha1').update(publicKey).digest() };
}

function alternativeName(host: string): Buffer {
  if (isIPv4(host)) return der(0x87, Buffer.from(host.split('.').map(Number)));
  if (!isIPv6(host)) return der(0x82, Buffer.from(host));
  const [start = '', end = ''] = host
    .split('::')
    .map((half) => half.replace(/(\w+):?/g, (_, group: string) => group.padStart(4, '0')));
  return der(0x87, Buffer.from(start + end.padStart(32 - start.length, '0'), 'hex'));
}

/** One value in DER, the encoding of certificates: its tag, its length and its content. */
function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

function sequence(...parts: Buffer[]): Buffer {
  return der(0x30, ...parts);
}

function oid(name: keyof typeof OIDS): Buffer {
  return der(0x06, Buffer.from(OIDS[name], 'hex'));
}

function extension(name: keyof typeof OIDS, value: Buffer, critical = false): Buffer {
  return sequence(oid(name), ...(critical ? [der(0x01, Buffer.of(0xff))] : []), der(0x04, value));
}

function nameOf(name: string): Buffer {
  return sequence(der(0x31, sequence(oid('commonName'), der(0x0c, Buffer.from(name)))));
}

function timeOf(ms: number): Buffer {
  return der(0x17, Buffer.from(new Date(ms).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, '')));
}
