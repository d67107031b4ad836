// Nothing in a spec suggests the word that a verifier adds to a pattern or a list, so its own code is searched for one.
// The code only suggests artifacts. As for any control, the spec fixes their verdicts.
import { jsonText } from '../base/exact-json.js';
import type { Random } from '../base/random.js';
import { artifactOf } from '../spec/bytes.js';
import { compilePattern, escapePattern, type Pattern, SlowPatternError } from '../spec/pattern.js';
import type { ClauseData, Example, Spec } from '../spec/types.js';
import { everyPart, withPart } from './parts.js';
import { otherMatches } from './pattern/witnesses.js';
import { madeFrom, prove } from './prove.js';
import { untilSlow } from './schema/prover.js';
import { brokenBy } from './site.js';
import type { DrawnControl } from './types.js';

const MOST_HINTS = 200;
const MOST_BASES = 20;
const MOST_TEXTS = 100;
const MOST_TRIED = 2000;
const MOST_A_CLAUSE = 8;
/** Each costs a second. */
const MOST_SLOW_PATTERNS = 2;
const LONGEST_LINE = 2000;
/** A pattern that matches less of a good text, such as `\s+`, is no copy of a clause. */
const SHORTEST_MATCH = 3;

/** What stands between two quotes or slashes. Each opening is tried, since an apostrophe in a comment has no partner. */
const DELIMITED = /(?=(["'`])((?:\\.|(?!\1)[^\\])+)\1|\/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+)\/)/g;
const WORD = String.raw`[\p{L}\p{N}_./+-][\p{L}\p{M}\p{N}_ ./+-]{0,29}`;
const QUOTED_WORD = new RegExp(`["'](${WORD})["']`, 'gu');
const BETWEEN = String.raw`\s{0,40}(?:[,|]|(?:\|\||or)\s{1,40}[\w.$]{1,40} ?===?|:\s{1,40}case)\s{0,40}`;
const QUOTED_LIST = new RegExp(`${QUOTED_WORD.source}(?:${BETWEEN}${QUOTED_WORD.source})+`, 'gu');
const SPLIT_LIST = /["'][\p{L}\p{N}_ ,-]{1,1000}["'](?=\.split\()/gu;
const BARE_LIST = /(?<![\p{L}\p{N}_-])[\p{L}\p{N}_-]+(?:\|[\p{L}\p{N}_-]+)+/gu;

// Controls are stored and shown, so what may be a password or a key is not taken.
const NAMES_A_SECRET = /(?:passw|secret|credential|api.?key|auth(?!or))\w*\W*$/i;
const LIKE_A_KEY = /^(?=.*\d)(?=.*\p{L}).{7}/u;

interface List {
  words: string[];
  /** It follows no `[`, `{` or `in (`, so it may be a user's name and password in a call. */
  mayBeArguments?: boolean;
}

/** Known-bad artifacts that a pattern or a list of words in the verifier's source allows, made from the good controls. */
export function sourceProbes(spec: Spec, drawn: DrawnControl[], source: string, random: Random): DrawnControl[] {
  const [patterns, lists] = [patternsIn(source), listsIn(source)];
  if (patterns.length + lists.length === 0) return [];
  const matchesFor = createMatcher(patterns, random);
  const hasWordClass = jsonText([spec.data.clauses, spec.data.schemas]).includes('\\w');
  const clauses = new Set(spec.data.clauses.filter(hasNoOpenEdges).map(({ id }) => id));
  const found = new Map<string, DrawnControl[]>();
  let tried = 0;
  for (const { base, text, put } of textsIn(spec, drawn)) {
    if (tried > MOST_TRIED) break;
    const isGood = (other: string): boolean => [...untilSlow(breaksOf(spec, put(other)))][0]?.length === 0;
    for (const other of new Set([...lists.flatMap((list) => otherMembers(list, text, isGood)), ...matchesFor(text)])) {
      if (++tried > MOST_TRIED) break;
      const example = put(other);
      const [[clause, ...more] = []] = untilSlow(breaksOf(spec, example));
      if (clause === undefined || more.length > 0 || !clauses.has(clause)) continue;
      if (isGood(readLeniently(other, hasWordClass))) continue;
      const made = { kind: 'probe', label: 'from-source', expect: 'fail', leeway: 'malformed', clause } as const;
      const control = prove(spec, { ...made, ...madeFrom(spec, base, example) });
      if (control && control.leeway !== 'open') found.set(clause, [...(found.get(clause) ?? []), control]);
    }
  }
  const known = new Set(drawn.map(({ bytes }) => bytes));
  return [...found.values()].flatMap((all) => all.filter(({ bytes }) => !known.has(bytes)).slice(0, MOST_A_CLAUSE));
}

function* breaksOf(spec: Spec, example: Example): Generator<string[]> {
  yield brokenBy(spec, example);
}

/** The text as a sound verifier may see it: with its white space tidied, and with any letter as one of `\w`, as in Python. */
function readLeniently(text: string, hasWordClass: boolean): string {
  const tidied = text.trim().replace(/\s+/g, ' ');
  return hasWordClass ? tidied.replace(/(?!\w)[\p{L}\p{N}]/gu, 'a') : tidied;
}

/** Sound verifiers differ on how a number or a format may be written, so their own patterns for those prove nothing. */
function hasNoOpenEdges(data: ClauseData): boolean {
  if (data.kind === 'keyword') return /\/(pattern|enum|const)$/.test(data.pointer);
  return ['matches', 'contains', 'equals', 'function'].includes(data.kind);
}

/** Each distinct text in the good controls, with a way to put another in its place. */
function textsIn(spec: Spec, drawn: DrawnControl[]): { base: Example; text: string; put(other: string): Example }[] {
  const goods = ['example', 'filled-in'].flatMap((wanted) => drawn.filter(({ label }) => label === wanted));
  const seen = new Set<string>();
  const texts = goods.slice(0, MOST_BASES).flatMap(({ bytes, context }) => {
    const base = { artifact: artifactOf(spec, bytes), context };
    return [...everyPart(base.artifact)].flatMap(([path, text]) => {
      if (typeof text !== 'string' || seen.size === seen.add(`${path.at(-1)}\0${text}`).size) return [];
      return [{ base, text, put: (other: string) => ({ context, artifact: withPart(base.artifact, path, other) }) }];
    });
  });
  return texts.slice(0, MOST_TEXTS);
}

function patternsIn(source: string): Pattern[] {
  const lines = source.split('\n').filter((line) => line.length <= LONGEST_LINE);
  const written = lines.flatMap((line) => [
    ...Array.from(line.matchAll(DELIMITED), ([, , quoted, slashed]) => quoted ?? slashed ?? ''),
    ...(/=~ (\S+)/.exec(line)?.slice(1) ?? []),
  ]);
  const sources = written
    .filter((text) => /[|?*[{]/.test(text))
    // A string may double its backslashes, and Python has other words for a named group and for the anchors.
    .flatMap((text) => [text.replaceAll('\\\\', '\\'), text])
    .map((text) =>
      text
        .replaceAll('(?P<', '(?<')
        .replace(/^\\A/, '^')
        .replace(/\\[Zz]$/, '$'),
    );
  const patterns = [...new Set(sources)].flatMap((text) => {
    try {
      return [compilePattern(text)];
    } catch {
      return [];
    }
  });
  // Most of these are code that stands between two strings, and an anchor marks the ones that are not.
  const isAnchored = ({ regex }: Pattern): number => Number(/^\^|\$$/.test(regex.source));
  return patterns.sort((a, b) => isAnchored(b) - isAnchored(a)).slice(0, MOST_HINTS);
}

/** Gives other texts that the patterns which match a text accept. A slow pattern is dropped, and after a few all are. */
function createMatcher(patterns: Pattern[], random: Random): (text: string) => string[] {
  const slow = new Set<Pattern>();
  return (text) =>
    patterns.flatMap((pattern) => {
      if (slow.has(pattern) || slow.size >= MOST_SLOW_PATTERNS) return [];
      try {
        const length = pattern.exec(text)?.[0].length ?? 0;
        return length > 0 && length >= Math.min(SHORTEST_MATCH, text.length) ? otherMatches(pattern, text, random) : [];
      } catch (error) {
        if (!(error instanceof SlowPatternError)) throw error;
        slow.add(pattern);
        return [];
      }
    });
}

/** Words that stand together, as in `['open', 'paid']`, `x == 'open' or x == 'paid'`, `open|paid` and `'open paid'.split()`. */
function listsIn(source: string): List[] {
  const quoted = [...source.matchAll(QUOTED_LIST)].flatMap(({ 0: list, index }) => {
    const before = source.slice(Math.max(0, index - 80), index);
    if (NAMES_A_SECRET.test(before)) return [];
    const words = Array.from(list.matchAll(QUOTED_WORD), ([, word]) => word as string).slice(0, MOST_HINTS);
    return { words, mayBeArguments: list.includes(',') && !/(?:[[{]|\bin\s*\()\s*$/.test(before) };
  });
  const bare = [BARE_LIST, SPLIT_LIST].flatMap((form) =>
    (source.match(form) ?? []).map((list) => ({ words: (list.match(/[^"'|, ]+/g) ?? []).slice(0, MOST_HINTS) })),
  );
  return [...quoted, ...bare].slice(0, MOST_HINTS);
}

/** The text with each other word of the list in place of the first one that it holds. */
function otherMembers({ words, mayBeArguments }: List, text: string, isGood: (text: string) => boolean): string[] {
  const asWord = (word: string): RegExp =>
    new RegExp(`${/^\w/.test(word) ? '\\b' : ''}${escapePattern(word)}${/\w$/.test(word) ? '\\b' : ''}`, 'g');
  const held = words.find((word) => text.includes(word) && asWord(word).test(text));
  if (held === undefined) return [];
  const choices = words.filter((word) => word !== held && (/\d/.test(held) || !LIKE_A_KEY.test(word)));
  const others = choices.map((word) => text.replace(asWord(held), () => word));
  // A second word that the spec allows shows that these are the choices for this place.
  return mayBeArguments && !others.slice(0, MOST_A_CLAUSE).some(isGood) ? [] : others;
}
