// Changes one part of a query at a time. It works on words and on the clause that each is in, and not on a grammar, so
// that it serves every dialect. Where there is a database, SQLite refuses the few changes that make no sense.
import { groupBy } from '../../../base/maps.js';
import type { Change } from './language.js';

export type QueryPart = 'column' | 'table' | 'condition' | 'join' | 'aggregate' | 'order' | 'limit' | 'distinct';

type QueryChange = Change & { kind: QueryPart };

/** A column, with its table if that is known. */
export type Column = [table: string | null, name: string];

interface Token {
  text: string;
  /** In upper case, or empty for a string or a quoted name. */
  word: string;
  start: number;
  end: number;
  /** The keyword that began the clause. */
  clause: string;
  depth: number;
}

const TOKEN =
  /--.*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^[\]]*\]|\d+(?:\.\d+)?(?![\p{L}_])|[\p{L}\p{N}_$]+|[<>!]=|<>|==|\S/gu;
const CLAUSES = /^(SELECT|FROM|JOIN|ON|USING|WHERE|GROUP|HAVING|ORDER|LIMIT|OFFSET|WITH|UNION|INTERSECT|EXCEPT)$/;
const KEYWORDS = new Set(
  `ALL AND ANY AS ASC BETWEEN BY CASE COLLATE CROSS CURRENT_DATE DESC DISTINCT ELSE END ESCAPE EXISTS FALSE FIRST FULL GLOB
  ILIKE IN INNER INTERVAL IS LAST LEFT LIKE NATURAL NOT NULL NULLS OR OUTER OVER PARTITION RECURSIVE RIGHT THEN TOP TRUE WHEN`.split(
    /\s+/,
  ),
);
const COMPARISON = /^([<>!=]=?|<>|I?LIKE)$/;

const SWAPS: [part: QueryPart, swaps: Record<string, string[]>][] = [
  [
    'condition',
    { '=': ['!='], '!=': ['='], '<>': ['='], '<': ['>', '<='], '>': ['<', '>='], '<=': ['<'], '>=': ['>'] },
  ],
  ['condition', { AND: ['OR'], OR: ['AND'], NOT: [''], LIKE: ['NOT LIKE'], IN: ['NOT IN'], BETWEEN: ['NOT BETWEEN'] }],
  ['condition', { UNION: ['INTERSECT'], INTERSECT: ['UNION'], EXCEPT: ['INTERSECT'] }],
  ['aggregate', { MIN: ['MAX'], MAX: ['MIN'], AVG: ['SUM', 'MAX'], SUM: ['AVG', 'COUNT'], COUNT: ['SUM'] }],
  ['join', { INNER: ['LEFT'], LEFT: ['INNER'] }],
  ['order', { ASC: ['DESC'], DESC: ['ASC'] }],
  ['distinct', { DISTINCT: [''] }],
];
const OTHERS_A_NAME = 3;

function tokensOf(query: string): Token[] {
  const clauses = [''];
  return [...query.matchAll(TOKEN)].flatMap(({ 0: text, index: start }): Token[] => {
    if (/^(--|\/\*)/.test(text)) return [];
    const word = /^['"`[]/.test(text) ? '' : text.toUpperCase();
    if (word === ')' && clauses.length > 1) clauses.pop();
    if (CLAUSES.test(word)) clauses[clauses.length - 1] = word;
    const token = {
      text,
      word,
      start,
      end: start + text.length,
      clause: clauses.at(-1) as string,
      depth: clauses.length - 1,
    };
    if (word === '(') clauses.push(token.clause);
    return [token];
  });
}

const bare = (text: string): string => text.replace(/^["`[]|["`\]]$/g, '');
const isSame = (a: string, b: string): boolean => bare(a).toLowerCase() === bare(b).toLowerCase();
const spelt = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

/** What each token is, by those around it. */
function rolesOf(tokens: Token[]): ('table' | 'alias' | 'column' | 'value' | undefined)[] {
  return tokens.map(({ text, word, clause }, place) => {
    const [before = '', after = ''] = [tokens[place - 1]?.word, tokens[place + 1]?.word];
    // SQLite reads a name in double quotes as a string if there is no such column.
    if (/^('|\d+(\.\d+)?$)/.test(text) || (text[0] === '"' && COMPARISON.test(before) && after !== '.')) return 'value';
    if (!/^[\p{L}_"`[]/u.test(text) || KEYWORDS.has(word) || CLAUSES.test(word) || after === '(' || after === '.')
      return undefined;
    if (clause === 'FROM' || clause === 'JOIN') return /^(FROM|JOIN|[,.])$/.test(before) ? 'table' : 'alias';
    return before === 'AS' || clause === 'WITH' ? undefined : 'column';
  });
}

function partsOf(query: string) {
  const tokens = tokensOf(query);
  const roles = rolesOf(tokens);
  const tables = tokens.filter((_, place) => roles[place] === 'table').map(({ text }) => bare(text));
  const tableAt = (place: number): string | null => {
    if (tokens[place - 1]?.word !== '.') return tables.length === 1 ? (tables[0] as string) : null;
    const named = tokens[place - 2]?.text ?? '';
    const alias = tokens.findIndex(({ text }, at) => roles[at] === 'alias' && isSame(text, named));
    return bare(tokens.findLast((_, at) => at < alias && roles[at] === 'table')?.text ?? named);
  };
  return { tokens, roles, tables, tableAt };
}

/** The columns that a query names, which serve for other queries where there is no database to ask. */
export function columnsIn(query: string): Column[] {
  const { tokens, roles, tableAt } = partsOf(query);
  return tokens.flatMap(({ text }, place): Column[] =>
    roles[place] === 'column' ? [[tableAt(place), bare(text)]] : [],
  );
}

export function changesOfQuery(query: string, known: Column[]): QueryChange[] {
  const { tokens, roles, tables, tableAt } = partsOf(query);
  const others = (names: (string | null)[], own: string): string[] =>
    [...groupBy(names, (name) => name?.toLowerCase()).values()]
      .flatMap(([name]) => (name === null || isSame(name, own) ? [] : [spelt(name)]))
      .slice(0, OTHERS_A_NAME);

  function replacementsAt(token: Token, place: number): [QueryPart, string[]] | undefined {
    const { text, word, clause } = token;
    const isJoin = clause === 'ON' || clause === 'USING';
    if (roles[place] === 'table')
      return [
        'table',
        others(
          known.map(([table]) => table),
          text,
        ),
      ];
    if (roles[place] === 'column') {
      const from = [tableAt(place) ?? tables].flat();
      const own = known.filter(([table]) => table !== null && from.some((each) => isSame(each, table)));
      return [
        isJoin ? 'join' : 'column',
        others(
          (own.length > 1 ? own : known).map(([, name]) => name),
          text,
        ),
      ];
    }
    if (roles[place] === 'value') {
      const other = /^\d/.test(text) ? String(Number(text) + 1) : `${text[0]}zq${text.slice(1)}`;
      return [clause === 'LIMIT' || clause === 'OFFSET' ? 'limit' : 'condition', [other]];
    }
    const [before, after] = [tokens[place - 1]?.word ?? '', tokens[place + 1]?.word];
    if (word === 'JOIN')
      return /^(INNER|LEFT|RIGHT|FULL|OUTER|CROSS|NATURAL)$/.test(before) ? undefined : ['join', ['LEFT JOIN']];
    const [part, swaps] = SWAPS.find(([, each]) => Object.hasOwn(each, word)) ?? [];
    const isInBetween =
      word === 'AND' &&
      tokens.slice(0, place).findLast((each) => /^(AND|BETWEEN)$/.test(each.word))?.word === 'BETWEEN';
    if (!part || !swaps || isInBetween || before === 'NOT' || (after === 'OUTER' && word === 'LEFT')) return undefined;
    if (part === 'aggregate' && after !== '(') return undefined;
    return [isJoin && part === 'condition' ? 'join' : part, swaps[word] as string[]];
  }

  const swapped = tokens.flatMap((token, place) => {
    if (token.word === 'COUNT' && tokens[place + 2]?.word === '*') {
      return [{ kind: 'aggregate' as const, start: token.start, end: tokens[place + 2]?.end as number, text: 'max(0' }];
    }
    const [kind, texts = []] = replacementsAt(token, place) ?? [];
    return texts.map((text) => ({ kind: kind as QueryPart, start: token.start, end: token.end, text }));
  });
  return [...swapped, ...ofWholeClauses(tokens)];
}

/** A clause left out, an order turned round, and a result cut to its first row or to none. */
function ofWholeClauses(all: Token[]): QueryChange[] {
  const tokens = all.filter(({ word }) => word !== ';');
  const parts: Record<string, QueryPart> = {
    WHERE: 'condition',
    HAVING: 'condition',
    ON: 'join',
    ORDER: 'order',
    LIMIT: 'limit',
  };
  const changes = tokens.flatMap((first, place): QueryChange[] => {
    const kind = Object.hasOwn(parts, first.word) ? parts[first.word] : undefined;
    const ends = ({ word, depth }: Token, at: number): boolean =>
      at > place &&
      (depth < first.depth ||
        (depth === first.depth && (CLAUSES.test(word) || /^(INNER|LEFT|RIGHT|FULL|CROSS)$/.test(word))));
    if (kind === undefined) return [];
    const next = tokens.findIndex(ends);
    const { end, word } = tokens.at(next === -1 ? -1 : next - 1) as Token;
    if (kind !== 'order') return [{ kind, start: tokens[place - 1]?.end ?? first.start, end, text: '' }];
    return /^(ASC|DESC|FIRST|LAST)$/.test(word) ? [] : [{ kind, start: end, end, text: ' DESC' }];
  });
  const end = tokens.at(-1)?.end ?? 0;
  const cuts = tokens.some(({ word, depth }) => word === 'LIMIT' && depth === 0) ? [] : [' LIMIT 1', ' LIMIT 0'];
  return [...changes, ...cuts.map((text) => ({ kind: 'limit' as const, start: end, end, text }))];
}

export function isOrdered(query: string): boolean {
  return tokensOf(query).some(({ word, depth }) => word === 'ORDER' && depth === 0);
}
