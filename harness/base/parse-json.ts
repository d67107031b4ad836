import { MustfailError, messageOf } from './error.js';
import type { Json } from './json.js';

/** Parses a user's JSON. `firstLine` is the line of `file` on which `text` starts. */
export function parseJson(text: string, file: string, firstLine = 1): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (cause) {
    const line = firstLine + text.slice(0, faultOffset(text)).split('\n').length - 1;
    const reason = messageOf(cause).replace(/( in JSON)? at position .*|, (\.\.\.)?".*/s, '');
    const mend = 'Look for a missing quote or bracket, a comment or a trailing comma';
    throw new MustfailError('input', `${file}:${line}: This is not valid JSON (${reason}). ${mend}.`, { cause });
  }
}

/** Node gives no position for some faults, so this finds the longest start of the text that is merely unfinished. */
function faultOffset(text: string): number {
  let [sound, faulty] = [0, text.trimEnd().length + 1];
  while (faulty - sound > 1) {
    const middle = Math.floor((sound + faulty) / 2);
    if (couldGoOn(text.slice(0, middle))) sound = middle;
    else faulty = middle;
  }
  return sound;
}

function couldGoOn(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const message = messageOf(error);
    return message.startsWith('Unexpected end') || Number(/at position (\d+)/.exec(message)?.[1]) >= start.length;
  }
}
