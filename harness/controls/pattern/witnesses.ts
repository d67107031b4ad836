import type { AST } from '@eslint-community/regexpp';
import { createRandom, type Random } from '../../base/random.js';
import { inTime, type Pattern, SlowPatternError } from '../../spec/pattern.js';
import { nodesIn, parsePattern } from '../../spec/pattern-syntax.js';
import type { Label } from '../labels.js';
import { type Sampling, sampleOf } from './sample.js';
import { weakeningsOf } from './weaken.js';
import type { Cut, Stretch, Weakening } from './weakening.js';

/** A text that a weakening of the pattern accepts and the pattern rejects. */
export interface Witness {
  label: Label;
  text: string;
  /** The part of the pattern that it tests. */
  part: string | undefined;
}

export interface WitnessSearch {
  pattern: Pattern;
  /** The `{{name}}`s that were filled in, by the source that stands for each. */
  values?: ReadonlyMap<string, string>;
  /** A text that the pattern accepts. Witnesses keep as much of it as they can. */
  good: string;
  random: Random;
  /** How many witnesses to find at most. Every part gets one before any gets a second. */
  most: number;
  /** Whether a witness breaks nothing else. One that does is the last resort. */
  suits(text: string): boolean;
}

/** Each edit mends one match, or one character that a look-ahead finds, so a text may need many. */
const MAX_EDITS = 60;
const SAMPLES_A_NODE = 4;
const MAX_TRIED = 30;
const MAX_NAME = 60;

/** The names of a pattern's parts: its items, anchors and look-arounds, and each alternative that it forbids. */
export function partsOf(search: Pick<WitnessSearch, 'pattern' | 'values' | 'random'>): string[] {
  return [...byPart(parsePattern(search.pattern.regex), search).keys()].filter((name) => name !== undefined);
}

/** For each weakening of the pattern a text that shows it, as far as the search finds one. */
export function witnessesOf(search: WitnessSearch): Witness[] {
  const tree = parsePattern(search.pattern.regex);
  const find = createFinder(tree, search);
  const queues = [...byPart(tree, search)];
  const found = new Map<string, Witness>();
  try {
    while (found.size < search.most && queues.length > 0) {
      const [part, weakenings] = queues.shift() as (typeof queues)[number];
      for (const size = found.size; found.size === size && weakenings.length > 0; ) {
        const weakening = weakenings.shift() as Weakening;
        const text = find(weakening);
        if (text !== undefined && !found.has(`${part}\0${text}`))
          found.set(`${part}\0${text}`, { label: weakening.label, text, part });
      }
      if (weakenings.length > 0) queues.push([part, weakenings]);
    }
  } catch (error) {
    // The pattern backtracks for too long on near misses. The parts that are left are reported as not tested.
    if (!(error instanceof SlowPatternError)) throw error;
  }
  return [...found.values()];
}

function byPart(
  tree: AST.Pattern,
  { pattern, values = new Map(), random }: Pick<WitnessSearch, 'pattern' | 'values' | 'random'>,
): Map<string | undefined, Weakening[]> {
  const all = weakeningsOf(tree, { flags: pattern.regex.flags, random, isValue: ({ raw }) => values.has(raw) });
  const names = new Map<string, string>();
  const uses = new Map<string, number>();
  const keyOf = ({ start, end }: Stretch): string => `${start}-${end}`;
  for (const part of all.flatMap(({ part }) => part ?? []).sort((a, b) => a.start - b.start)) {
    if (names.has(keyOf(part))) continue;
    const chars = [...[...values].reduce((raw, [source, name]) => raw.replaceAll(source, () => name), part.raw)];
    const name = chars.length > MAX_NAME ? `${chars.slice(0, MAX_NAME).join('')}…` : chars.join('');
    uses.set(name, (uses.get(name) ?? 0) + 1);
    names.set(keyOf(part), uses.get(name) === 1 ? name : `${name} (#${uses.get(name)})`);
  }
  const groups = new Map<string | undefined, Weakening[]>([...names.values(), undefined].map((name) => [name, []]));
  for (const weakening of all) groups.get(weakening.part && names.get(keyOf(weakening.part)))?.push(weakening);
  return groups;
}

function createFinder(tree: AST.Pattern, search: WitnessSearch): (weakening: Weakening) => string | undefined {
  const { pattern, good, suits } = search;
  const { flags } = pattern.regex;
  const cut = createCutter(tree, flags);
  const seed = search.random.next();

  /** Edits a good text, keeping it among those that the weakening accepts, until the pattern rejects it. */
  function witnessesFrom(start: string, weaker: RegExp, { at, through, edits }: Weakening, random: Random): string[] {
    let [text, last] = [start, -1];
    for (let count = 0; count < MAX_EDITS && cut(start, through); count++) {
      const place = cut(text, at);
      // The same place again means that the last edit did not spoil this match, and nor would another.
      if (!place || (place[0].length === last && text.length >= start.length)) break;
      const accepted = [...new Set(edits(place, random))].filter((other) => other !== text && weaker.test(other));
      const rejected = accepted.filter((other) => !pattern.test(other));
      if (rejected.length > 0 || accepted[0] === undefined) return rejected;
      [text, last] = [accepted[0], place[0].length];
    }
    return [];
  }

  return (weakening) => {
    const { at, through } = weakening;
    const weaker = new RegExp(tree.raw.slice(0, at.start) + weakening.weaker + tree.raw.slice(at.end), flags);
    let lastResort: string | undefined;
    for (const startsOf of [() => [good], (random: Random) => rewritings(cut, good, { flags, random, through })]) {
      const texts = inTime(pattern.regex, good, () => {
        const random = createRandom(seed, weaker.source);
        return startsOf(random).flatMap((start) => witnessesFrom(start, weaker, weakening, random));
      });
      const suiting = texts.slice(0, MAX_TRIED).find(suits);
      if (suiting !== undefined) return suiting;
      lastResort ??= texts[0];
    }
    return lastResort;
  };
}

/** The good text with ever more of it written anew, so that it makes use of the node. */
function rewritings(cut: Cutter, good: string, sampling: Sampling & { through: AST.Node }): string[] {
  const { through } = sampling;
  const texts: string[] = [];
  for (let node: AST.Node | null = through; node; node = node.parent) {
    const place = node.type === 'Assertion' || node.parent?.type === 'CharacterClass' ? undefined : cut(good, node);
    for (let count = 0; place && count < SAMPLES_A_NODE; count++) {
      const sample = sampleOf(node, { ...sampling, least: count === 1 });
      texts.push(place[0] + sample + place[2], ...(node.type === 'Pattern' ? [sample] : []));
    }
  }
  return [...new Set(texts)];
}

type Cutter = (text: string, at: Stretch) => Cut | undefined;

/** Finds what a stretch of the pattern matches in a text, by putting a group around it. */
function createCutter(tree: AST.Pattern, flags: string): Cutter {
  const nodes = nodesIn(tree);
  const groups = nodes.filter(({ type }) => type === 'CapturingGroup');
  const references = nodes.filter((node) => node.type === 'Backreference');
  const compiled = new Map<string, { marked: RegExp; index: number }>();

  function mark({ start, end }: Stretch): { marked: RegExp; index: number } {
    const index = groups.filter((group) => group.start < start).length + 1;
    const renumbered = (from: number, to: number): string =>
      references
        .filter((it) => typeof it.ref === 'number' && it.ref >= index && from <= it.start && it.end <= to)
        .reduceRight(
          (source, it) => `${source.slice(0, it.start - from)}\\${Number(it.ref) + 1}${source.slice(it.end - from)}`,
          tree.raw.slice(from, to),
        );
    const source = `${renumbered(0, start)}(${renumbered(start, end)})${renumbered(end, tree.end)}`;
    return { marked: new RegExp(source, `${flags}d`), index };
  }

  return (text, at) => {
    const key = `${at.start}-${at.end}`;
    const { marked, index } = compiled.get(key) ?? mark(at);
    compiled.set(key, { marked, index });
    const [from, to] = marked.exec(text)?.indices?.[index] ?? [];
    return from === undefined ? undefined : [text.slice(0, from), text.slice(from, to), text.slice(to)];
  };
}
