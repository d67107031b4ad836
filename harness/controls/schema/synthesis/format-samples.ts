import type { Random } from '../../../base/random.js';

export function makeWord(random: Random): string {
  const syllable = (): string => random.pick([...'bdfgklmnprstvz']) + random.pick([...'aeiou']);
  return syllable() + syllable() + syllable();
}

const twoDigits = (random: Random, max: number): string => String(random.integer(1, max)).padStart(2, '0');
const hex = (random: Random, length: number): string =>
  Array.from({ length }, () => random.integer(0, 15).toString(16)).join('');
const date = (random: Random): string => `20${twoDigits(random, 24)}-${twoDigits(random, 12)}-${twoDigits(random, 28)}`;
const time = (random: Random): string => `${twoDigits(random, 23)}:${twoDigits(random, 59)}:00Z`;
const dateTime = (random: Random): string => `${date(random)}T${time(random)}`;
const address = (random: Random): string => `https://example.com/${makeWord(random)}`;
const email = (random: Random): string => `${makeWord(random)}@example.com`;

/** Plain values that every validator of the format takes. Hosts and addresses are those reserved for examples. */
const SAMPLES: Record<string, (random: Random) => string> = {
  date,
  time,
  'iso-time': time,
  'date-time': dateTime,
  'iso-date-time': dateTime,
  duration: (random) => `P${random.integer(1, 99)}D`,
  uri: address,
  url: address,
  iri: address,
  'uri-reference': address,
  'uri-template': (random) => `${address(random)}/{id}`,
  email,
  'idn-email': email,
  hostname: (random) => `${makeWord(random)}.example.com`,
  ipv4: (random) => `192.0.2.${random.integer(1, 254)}`,
  ipv6: (random) => `2001:db8::${random.integer(1, 9999)}`,
  uuid: (random) => `${hex(random, 8)}-${hex(random, 4)}-4${hex(random, 3)}-a${hex(random, 3)}-${hex(random, 12)}`,
  'json-pointer': (random) => `/${makeWord(random)}`,
  'json-pointer-uri-fragment': (random) => `#/${makeWord(random)}`,
  'relative-json-pointer': (random) => `0/${makeWord(random)}`,
  byte: (random) => Buffer.from(makeWord(random)).toString('base64'),
};

export function sampleOf(format: string, random: Random): string | undefined {
  return Object.hasOwn(SAMPLES, format) ? SAMPLES[format]?.(random) : undefined;
}
