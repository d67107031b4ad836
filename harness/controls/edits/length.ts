import type { Label } from '../labels.js';
import { countOf, resized } from './padding.js';
import { inLines, textOf } from './text.js';
import type { Edit, Editor, SiteOf } from './types.js';

type LengthSite = SiteOf<'words' | 'chars'>;

function* sized(site: LengthSite, label: Label, count: number): Generator<Edit & { value: string }> {
  const value = resized(site, textOf(site), count, site.data.kind);
  if (value !== undefined) yield { label, value };
}

export const length: Editor<'words' | 'chars'> = {
  mended: 'last',

  *breaks(site) {
    const { min = 0, max } = site.data;
    const margin = (bound: number): number => Math.ceil(bound * (0.25 + site.random.next() / 4)) + 1;
    const sides: [Label, bound: number, direction: number][] = [];
    if (max !== undefined) sides.push(['too-long', max, 1]);
    if (min > 0) sides.push(['too-short', min, -1]);
    // The other clauses may leave no room for a wide margin.
    for (const share of [1, 0.5, 0.25, 0]) {
      for (const [label, bound, direction] of site.random.shuffle(sides)) {
        yield* sized(site, label, bound + direction * Math.max(1, Math.round(margin(bound) * share)));
      }
    }
  },

  *probes(site) {
    const { min = 0, max } = site.data;
    if (max !== undefined) {
      yield* sized(site, 'past-max', max + 1);
      for (const edit of sized(site, 'at-max', max)) {
        yield { ...edit, expect: 'pass', neighbour: oneStep(site, edit.value, -1) };
      }
    }
    if (site.depth === 'audit') yield* respaced(site);
    if (min === 0) return;
    yield* sized(site, 'past-min', min - 1);
    // The step garbles a word, so it is made in the neighbour: a verifier that needs the word is then not accused.
    for (const edit of sized(site, 'at-min', min)) {
      yield { ...edit, expect: 'pass', neighbour: oneStep(site, edit.value, 1) };
    }
  },

  *mends(site) {
    const { min = 0, max = Number.POSITIVE_INFINITY, kind } = site.data;
    const count = Math.min(max, Math.max(min, countOf[kind](textOf(site))));
    // One step inside the bound, so that a control for another clause does not also sit on this one's edge.
    for (const target of [count === max ? max - 1 : min + 1, count]) {
      for (const { value } of sized(site, 'inside-bound', target)) yield value;
    }
  },
};

/** Violations that a verifier misses if it counts spaces, or only some of the lines. */
function* respaced(site: LengthSite): Generator<Edit> {
  const { min = 0, max, kind } = site.data;
  for (const { label, value } of max === undefined ? [] : sized(site, 'long-in-lines', 2 * max + 2)) {
    const broken = [0, textOf(site).length].map((start) => inLines(value, start)).find(site.fits);
    if (broken !== undefined && broken !== value) yield { label, value: broken };
  }
  for (const { label, value } of kind === 'words' && min > 2 ? sized(site, 'wide-spaces', (min >> 1) + 1) : []) {
    const wide = value.replaceAll(' ', '  ');
    if (site.fits(wide)) yield { label, value: wide };
  }
}

const INNER_SPACE = /(?<=\S) (?=\S)/g;
const INNER_CHARACTER = /(?<=\S)\S(?=\S)/gu;

/**
 * One word more or fewer in as many characters, or the reverse. A verifier's own limit in the other unit then cannot
 * fall between a bound and its neighbour.
 */
function oneStep(site: LengthSite, text: string, step: 1 | -1): string | undefined {
  const { kind } = site.data;
  const places = [...text.matchAll(kind === 'words' && step === -1 ? INNER_SPACE : INNER_CHARACTER)];
  const inWord = ({ index }: RegExpExecArray): boolean => /^[a-z].[a-z]/.test(text.slice(index - 1, index + 2));
  for (const { 0: found, index } of [...places.filter(inWord).slice(-40).reverse(), ...places.slice(-40).reverse()]) {
    const [more, fewer] = kind === 'words' ? [' ', 'e'] : [found + found, ''];
    const candidate = text.slice(0, index) + (step === 1 ? more : fewer) + text.slice(index + found.length);
    if (site.holds(candidate) && site.fits(candidate)) return candidate;
  }
  return resized(site, text, countOf[kind](text) + step, kind);
}
