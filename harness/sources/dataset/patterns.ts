// Reads the regular expressions in a grader's source, and writes a text that each would match. These are only guesses
// at its template, so a pattern that is misread costs a few calls and nothing else.

const LITERAL = String.raw`"(?:[^"\\\n]|\\.){0,300}"|'(?:[^'\\\n]|\\.){0,300}'`;
const CONSTANT = new RegExp(String.raw`\b(\w{1,60}) *= *r?(${LITERAL})`, 'g');
/** Python joins the literals that follow each other. */
const PATTERN = new RegExp(
  String.raw`(?:\b[rf]{1,2}(?:${LITERAL})(?:\s|\\\n)*)+|${LITERAL}|(?<=(?:[(=:,]|=>|return) ?)/(?:[^/\\\n]|\\.){1,300}/`,
  'g',
);
const CALL = String.raw`(?:\b(?:re|regex)\.\w+|RegExp)\(\s{0,40}`;
const TOKEN =
  /(\\.|\[\^?(?:[^\]\\]|\\.)+\]|\((?:\?(?:P?<\w+>|<?[=!]|[a-z]*:))?|.)(?:([*?]|\{0,\d*\})|(\+|\{\d+,?\d*\}))?\??/gs;
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  s: ' ',
  d: '1',
  w: 'x',
  S: 'x',
  W: ' ',
  b: '',
  A: '',
  Z: '',
};
const MAX_GROUPS = 3;
const MAX_CHARS = 1000;

/** Any other literal may be a password, and a template goes into the evidence. */
function isUsedAsPattern({ 0: found, index, input: source }: RegExpExecArray): boolean {
  const before = source.slice(Math.max(0, index - 80), index);
  const name = /(\w+) *= *\(?\s*$/.exec(before)?.[1];
  const isNamedInCall = name !== undefined && new RegExp(`${CALL}${name}\\b`).test(source);
  return /^(?:f?r|\/)/.test(found) || new RegExp(`${CALL}$`).test(before) || isNamedInCall;
}

/** The patterns that hold a group, with the constants that an f-string names put in. */
export function patternsIn(source: string): string[] {
  const constants = new Map(Array.from(source.matchAll(CONSTANT), ([, name, text = '']) => [name, text.slice(1, -1)]));
  const candidates = [...source.matchAll(PATTERN)].filter((match) => match[0].includes('(') && isUsedAsPattern(match));
  const patterns = candidates.map(([found]) => {
    if (found.startsWith('/')) return found.slice(1, -1);
    const parts = Array.from(found.matchAll(new RegExp(`([rf]*)(${LITERAL})`, 'g')), ([, prefix = '', text = '']) => {
      const body = prefix.includes('r') ? text.slice(1, -1) : text.slice(1, -1).replaceAll('\\\\', '\\');
      const filled = (all: string, name?: string): string => (name ? (constants.get(name) ?? '') : all.slice(1));
      return prefix.includes('f') ? body.replace(/\{\{|\}\}|\{(?:re\.escape\()?(\w+)\)?\}/g, filled) : body;
    });
    return parts.join('');
  });
  return patterns.filter(
    (pattern) => pattern.length <= MAX_CHARS && /(?<!\\)\([^()]*(?:[[\\|]|\.[*+{)])/.test(pattern),
  );
}

/** For each of the pattern's first groups, a match with `place` in that group, and `prose` wherever any text may stand. */
export function samplesOf(pattern: string, place: string, prose: string): string[] {
  const tokens = [...pattern.replace(/\(\?[a-z]+\)/g, '').matchAll(TOKEN)];
  return Array.from({ length: MAX_GROUPS }, (_, wanted) => {
    let [at, groups] = [0, 0];

    /** Reads up to the end of a group, and gives the alternative that has the place, or else the first. */
    function alternatives(): string {
      const all = [''];
      while (at < tokens.length && tokens[at]?.[1] !== ')') {
        const [, atom = '', optional, repeated] = tokens[at++] ?? [];
        if (atom === '|') all.push('');
        else
          all[all.length - 1] += atom.startsWith('(') ? group(atom) : optional ? '' : textOf(atom, repeated && prose);
      }
      return all.find((text) => text.includes(place)) ?? (all[0] as string);
    }

    function group(opening: string): string {
      const isWanted = /^\((?:\?P?<\w+>)?$/.test(opening) && groups++ === wanted;
      const inner = alternatives();
      const isOptional = tokens[at++]?.[2] !== undefined;
      if (isWanted) return place;
      return opening.endsWith('!') || (isOptional && !inner.includes(place)) ? '' : inner;
    }

    return alternatives();
  }).filter((sample) => sample.includes(place));
}

function textOf(atom: string, prose?: string): string {
  if (atom === '^' || atom === '$') return '';
  if (atom === '.' || atom.startsWith('[^') || atom === '[\\s\\S]') return prose ?? ' ';
  const [first = ''] = /\\?./s.exec(/^\[.+\]$/s.test(atom) ? atom.slice(1) : atom) ?? [];
  return first.length === 2 ? (ESCAPES[first.slice(1)] ?? first.slice(1)) : first;
}
