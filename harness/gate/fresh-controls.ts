import { digestText } from '../base/digest.js';
import { createRandom, type Seed } from '../base/random.js';
import { retouch } from '../controls/retouch.js';
import type { ControlKind, DrawnControl } from '../controls/types.js';
import { artifactOf } from '../spec/bytes.js';
import type { Examiner } from './inquiry.js';
import { inputOf, type Snapshot } from './snapshot.js';

/** A control, after its neighbour if its verdict is judged by that one's. */
export type FreshControl = [...DrawnControl[], DrawnControl];

export interface Wanted {
  like: DrawnControl;
  /** Artifacts to make them from, besides the examples. */
  from: (Snapshot | undefined)[];
  /** The inputs that are not fresh. */
  stale: Iterable<string>;
  seed: Seed;
  /** Every other one is `like` itself, retouched. A fault that needs just such an artifact then shows again. */
  closely?: boolean;
}

/** A source of controls has run dry after this many tries in a row that gave nothing new. */
const EMPTY_TRIES = 3;
const MOST_RETOUCHED = 32;

/**
 * Controls with the clause and the right verdict of `like`, each a different input, and by preference made in the same
 * way. They are drawn from the artifacts and the examples in turn. When those run dry, the earlier ones are retouched.
 */
export function* freshControls(
  examiner: Examiner,
  { like, from, stale, seed, closely }: Wanted,
): Generator<FreshControl> {
  const { spec, guards, draw } = examiner;
  const random = createRandom(seed, 'retouch');
  const known = new Set(stale);
  const isNew = (control: DrawnControl): boolean => !known.has(inputOf(spec, control));
  const kinds: ControlKind[] = [like.expect === 'fail' ? 'clause' : 'known-good'];
  if (guards.includes('probe')) kinds.push('probe');
  const sources = [...new Set([...from.filter(Boolean), undefined])];
  const given = [like];
  let retouched = 0;

  function* retouches(control: DrawnControl): Generator<FreshControl> {
    const other = retouched < MOST_RETOUCHED ? retouch(spec, control, random) : undefined;
    if (!other || !isNew(other)) return;
    retouched++;
    known.add(inputOf(spec, other));
    yield [other];
  }

  for (let turn = 0, empty = 0; empty < EMPTY_TRIES * sources.length; turn++) {
    if (closely) yield* retouches(like);
    const source = sources[turn % sources.length];
    const live = source && { artifact: artifactOf(spec, source.bytes), context: source.context };
    const { controls, fromExamples } = draw(spec, { seed: `${seed}/${turn}`, kinds, live, depth: 'gate' });
    // An artifact that gives no controls may still cost a whole budget each time.
    if (source && fromExamples) sources.splice(sources.indexOf(source), 1);
    const fresh = controls.filter((control) => canStandFor(control, like) && canBeWrong(control) && isNew(control));
    const alike = fresh.filter(({ label, clause }) => label === like.label && clause === like.clause);
    empty = fresh.length > 0 ? 0 : empty + 1;
    for (const control of alike.length > 0 ? alike : fresh.slice(0, 1)) {
      if (!isNew(control)) continue;
      known.add(inputOf(spec, control));
      given.push(control);
      yield [...controls.filter((other) => isNeighbour(other, control)).slice(0, 1), control];
    }
  }
  for (let turn = 0, empty = 0; empty < EMPTY_TRIES * given.length; turn++) {
    const before = retouched;
    yield* retouches(given[turn % given.length] as DrawnControl);
    empty = retouched > before ? 0 : empty + 1;
  }
}

/** Any known-good stands for another, since a good artifact meets every clause. */
export function canStandFor({ expect, clause }: DrawnControl, like: DrawnControl): boolean {
  return expect === like.expect && (expect === 'pass' || like.clause === null || clause === like.clause);
}

function canBeWrong({ leeway, neighbour }: DrawnControl): boolean {
  return leeway !== 'open' && (leeway !== 'synthesised' || neighbour !== undefined);
}

function isNeighbour(other: DrawnControl, { neighbour, context }: DrawnControl): boolean {
  return neighbour !== undefined && other.context === context && digestText(other.bytes) === neighbour;
}
