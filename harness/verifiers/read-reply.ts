// Finds a judge's answer in a reply of its owner's own format, as `--read` says.
import { MustfailError, messageOf } from '../base/error.js';
import { tryParse } from '../base/json.js';
import { pathOf, valueAt } from '../base/pointer.js';
import { compilePattern, escapePattern, inTime } from '../spec/pattern.js';
import { textOf } from '../spec/text/template.js';

/** Gives every answer that a reply holds. What begins with a slash is a JSON pointer, and all else a pattern. */
export function replyReader(read: string): (reply: string) => string[] {
  if (read.startsWith('/')) return (reply) => fieldIn(reply, read);
  const pattern = patternOf(read);
  return (reply) =>
    inTime(pattern, reply, () => [...reply.matchAll(pattern)]).map(
      ([whole, ...groups]) => groups.find((group) => group !== undefined) ?? whole,
    );
}

function patternOf(read: string): RegExp {
  // Python writes its flags into the pattern.
  const [, flags = '', source = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(read) ?? [];
  try {
    const { regex } = compilePattern(source.replaceAll('(?P<', '(?<'), flags);
    return new RegExp(regex, `${regex.flags}g`);
  } catch (error) {
    throw new MustfailError('usage', `--read takes a pattern or a JSON pointer. ${messageOf(error)}`);
  }
}

/** The JSON may have a fence or prose around it. */
function fieldIn(reply: string, pointer: string): string[] {
  const json = tryParse(reply) ?? tryParse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  const value = json === undefined ? undefined : valueAt(json, pointer);
  if (value === undefined || value === null) return [];
  // Of two keys of one name JSON keeps the last, which would settle a reply that gives both verdicts.
  const key = new RegExp(String.raw`(?<!\\)"${escapePattern(pathOf(pointer).at(-1) ?? '')}"\s*:`, 'g');
  return reply.match(key)?.length === JSON.stringify(json).match(key)?.length ? [textOf(value)] : [];
}
