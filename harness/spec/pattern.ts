import { createContext, Script } from 'node:vm';
import { MustfailError, messageOf } from '../base/error.js';
import { spendOnMatch } from './budget.js';

const PATTERN_TIMEOUT_MS = 1000;
const DIRECT_STEPS = 1e7;
const ATTEMPTS = 3;
const LONGEST_REMEMBERED = 300;
const MOST_REMEMBERED = 10_000;

/** A regular expression that ends. It has what Ajv asks of one. */
export interface Pattern {
  readonly regex: RegExp;
  test(text: string): boolean;
  exec(text: string): RegExpExecArray | null;
  toString(): string;
}

/** A pattern ran out of time on one text. Whoever made that text up may drop it and go on. */
export class SlowPatternError extends MustfailError {
  constructor(source: string, length: number) {
    super(
      'input',
      `The pattern /${source.slice(0, 200)}/ ran for over ${PATTERN_TIMEOUT_MS} ms on ${length} characters. ` +
        'Rewrite it without repeats that nest or overlap, such as (a+)+ or .*.*',
    );
  }
}

/** Reads the pattern in Unicode mode where it is valid there, and as a plain JavaScript pattern otherwise. */
export function compilePattern(source: string, flags = ''): Pattern {
  const regex = regexOf(source, flags.replace(/[ugy]/g, ''));
  const longest = longestDirectText(source);
  const exec = (text: string): RegExpExecArray | null => {
    spendOnMatch(regex, text);
    return text.length <= longest ? regex.exec(text) : execInTime(regex, text);
  };
  return { regex, exec, test: (text) => exec(text) !== null, toString: () => String(regex) };
}

/** The text as a verifier may match it: many trim it first, and in Python and Java `$` ignores a final line break. */
export function trimmingsOf(text: string): string[] {
  return [...new Set([text, text.replace(/\n$/, ''), text.trim()])];
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

function regexOf(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    try {
      return new RegExp(source, flags);
    } catch (cause) {
      throw new MustfailError('input', `${messageOf(cause)}. Patterns use JavaScript's syntax.`, { cause });
    }
  }
}

/** The longest text on which even the worst backtracking is quick. A time-out costs a thread, so most calls skip it. */
function longestDirectText(source: string): number {
  const skeleton = source.replace(/\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]/g, 'x').replaceAll('(?', '(');
  if (/\)[*+{]/.test(skeleton) || /\\[1-9k]/.test(source)) return -1;
  const openRepeats = skeleton.match(/[*+]|,\}/g)?.length ?? 0;
  let choices = 2 ** (skeleton.match(/[?|]/g)?.length ?? 0);
  for (const [, min, max] of skeleton.matchAll(/\{(\d+),(\d+)\}/g)) choices *= Number(max) - Number(min) + 1;
  return choices > DIRECT_STEPS ? -1 : (DIRECT_STEPS / choices) ** (1 / (openRepeats + 1));
}

const call = new Script('work()');
let sandbox: Record<string, unknown> | undefined;
let isTimed = false;

/** For each pattern, short texts on which it has ended in time. A search tests these again and again, with no time-out. */
const ended = new Map<string, Set<string>>();
let remembered = 0;

function execInTime(regex: RegExp, text: string): RegExpExecArray | null {
  const key = String(regex);
  if (ended.get(key)?.has(text)) return regex.exec(text);
  const match = inTime(regex, text, () => regex.exec(text));
  if (text.length > LONGEST_REMEMBERED) return match;
  if (++remembered % MOST_REMEMBERED === 0) ended.clear();
  ended.set(key, (ended.get(key) ?? new Set<string>()).add(text));
  return match;
}

/**
 * Runs many matches under one time-out, which is much cheaper than one each. `work` may be cut off at any point and
 * run again, so it must change nothing. `regex` and `text` are for the error.
 */
export function inTime<T>(regex: RegExp, text: string, work: () => T): T {
  if (isTimed) return work();
  sandbox ??= createContext({});
  sandbox.work = work;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const before = process.cpuUsage();
    try {
      isTimed = true;
      return call.runInContext(sandbox, { timeout: PATTERN_TIMEOUT_MS });
    } catch (error) {
      // The error comes from the sandbox's realm, so it is no instance of this realm's Error.
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      // On a starved machine the clock can run out while the pattern has hardly run.
      if (process.cpuUsage(before).user / 1000 > PATTERN_TIMEOUT_MS / 10) break;
    } finally {
      isTimed = false;
    }
  }
  throw new SlowPatternError(regex.source, text.length);
}
