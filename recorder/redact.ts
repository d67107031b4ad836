export const REDACTED = '[redacted-key]';

/** A shorter key is a placeholder such as `EMPTY` or `ollama`, and replacing it would damage ordinary text. */
const MIN_KEY_LENGTH = 8;

/** The spellings in which an endpoint might echo these keys, longest first. */
export function secretsOf(keys: readonly (string | undefined)[]): string[] {
  const spellings = keys
    .filter((key): key is string => key !== undefined && key.length >= MIN_KEY_LENGTH)
    .flatMap((key) => [encodeURIComponent(key), ...inJson(key)]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Some writers of JSON escape these characters of a key in base64, and others do not. */
function inJson(key: string): string[] {
  return Object.entries({ '/': '\\/', '=': '\\u003d', '+': '\\u002B' }).reduce(
    (spellings, [plain, escaped]) => spellings.flatMap((each) => [each, each.replaceAll(plain, escaped)]),
    [key],
  );
}

/** The parameters of the providers' APIs. Gateways take a key under any name, so every other value might be one. */
const PLAIN_PARAMETERS = /^(api-version|beta|limit|order|after|before|after_id|before_id)$/i;
const QUERY_PART = /([?&])([^&=]*=)?([^&]+)/g;

/** The values in a path's query that might be keys. */
export function queryKeys(path: string): string[] {
  return [...new URLSearchParams(/\?(.*)/.exec(path)?.[1])]
    .filter(([name]) => /key|token|secret|sig|auth|pass|code/i.test(name))
    .map(([, value]) => value);
}

export function withoutQueryKeys(path: string): string {
  return path.replace(/\?.*/, (query) =>
    query.replace(QUERY_PART, (part, mark, name = '') =>
      PLAIN_PARAMETERS.test(name.slice(0, -1)) ? part : mark + name + REDACTED,
    ),
  );
}

export interface Redactor {
  /** Whether any key has been replaced so far. */
  found: boolean;
  text(text: string): string;
  /** The next part of a body. An end that might be the start of a key is held back until more arrives. */
  push(chunk: Buffer): Buffer;
  flush(): Buffer;
}

export function createRedactor(secrets: readonly string[]): Redactor {
  let held = '';
  const redactor: Redactor = {
    found: false,
    text(text) {
      let clean = text;
      for (const secret of secrets) clean = clean.replaceAll(secret, REDACTED);
      redactor.found ||= clean !== text;
      return clean;
    },
    push(chunk) {
      if (secrets.length === 0) return chunk;
      // Latin-1 maps bytes to characters one to one, so a character split across chunks survives.
      const text = redactor.text(held + chunk.toString('latin1'));
      const safe = text.length - openEnd(text, secrets);
      held = text.slice(safe);
      return Buffer.from(text.slice(0, safe), 'latin1');
    },
    flush: () => Buffer.from(held.length >= MIN_KEY_LENGTH ? redactHeld() : held, 'latin1'),
  };
  const redactHeld = (): string => {
    redactor.found = true;
    return REDACTED;
  };
  return redactor;
}

/** The length of the longest end of `text` with which a secret begins. */
function openEnd(text: string, secrets: readonly string[]): number {
  let longest = 0;
  for (const secret of secrets) {
    const first = secret[0] as string;
    let start = text.indexOf(first, text.length - secret.length + 1);
    while (start !== -1 && !secret.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
    if (start !== -1) longest = Math.max(longest, text.length - start);
  }
  return longest;
}
