import { innerMisses, nearMisses } from './near-misses.js';
import { insertions, textOf } from './text.js';
import type { Edit, Site } from './types.js';

const MISSES = ['first-changed', 'last-changed', 'first-dropped', 'last-dropped'];
const SHORTEST_PIECE = 3;

/** Good texts with a near miss of a forbidden piece, each judged by the same text with harmless letters in its place. */
export function* nearlyForbidden(site: Site, piece: string): Generator<Edit> {
  if ([...piece].length < SHORTEST_PIECE) return;
  const misses = [
    ...nearMisses(piece, site.random).flatMap(([label, miss]) => (MISSES.includes(label) ? [miss] : [])),
    ...innerMisses(piece, site.random),
    // The other probes of a plain text look at its edges already.
    ...(site.data.kind === 'matches' ? [`x${piece}`, `${piece}x`] : []),
  ];
  for (const miss of misses) {
    const texts = insertions(textOf(site), miss);
    const place = texts.findIndex((text) => site.holds(text) && site.fits(text));
    const neighbour = insertions(textOf(site), 'z'.repeat(miss.length))[place];
    if (place >= 0) yield { label: 'near-forbidden', value: texts[place], expect: 'pass', neighbour };
  }
}
