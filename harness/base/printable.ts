const MAX_EXCERPT = 8000;
const unprintable = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const short: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** One line in which control and direction characters are spelt out, so that a user's text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(unprintable, (char) => short[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** As `printable`, but line breaks stay. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}

/** `1 run`, `3 runs`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** A text can be cut in the middle of a character, and canonical JSON has no spelling for half of one. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

/** `a, b and c`, or `a, b, c and 4 more`. */
export function listed(names: readonly string[], most = 3): string {
  const items = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : (items[0] ?? '');
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** A long text keeps its start and its end, which is where probes put their violations. */
export function excerpt(text: string, most = MAX_EXCERPT): string {
  const characters = text.length > most ? [...text] : [];
  if (characters.length <= most) return text;
  const gap = ` [${counted(characters.length - most, 'character')} left out] `;
  return characters.slice(0, most / 2).join('') + gap + characters.slice(-most / 2).join('');
}
