// Good artifacts that have less than the examples, or have it in another order. A verifier that was written with the
// examples in view often rejects them.
import type { Json } from '../base/json.js';
import { pointerOf } from '../base/pointer.js';
import { bytesOf } from '../spec/bytes.js';
import type { Example, Spec } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import type { Label } from './labels.js';
import { everyPart, type Path, withPart } from './parts.js';
import { probeOf } from './probes.js';
import { madeFrom, proveWithNeighbour } from './prove.js';
import { untilSlow } from './schema/prover.js';
import { type Drawing, pathsOf, siteOf } from './site.js';
import type { DrawnControl } from './types.js';

const EXAMPLES = 3;
const MOST_PARTS = 300;
const MOST_OF_A_KIND = 12;
/** One line of short items between commas, perhaps after a label or in brackets. */
const LIST =
  /^((?:[^,:\n]{1,30}: )?[[({]?)((?:[^\s,[\](){}]+(?: [^\s,[\](){}]+)?, ?)+[^\s,[\](){}]*[^\s,.[\](){}])([\])}]?\s*)$/;
const LONGEST_LIST = 200;

export function barelyGoodProbes(drawing: Drawing): DrawnControl[] {
  const { spec, random } = drawing;
  const bases = random.shuffle(spec.data.examples).slice(0, EXAMPLES);
  const ofClauses = spec.clauses.flatMap((clause) => {
    const editsOf = editorOf(clause.data)?.barelyGood;
    const base = editsOf && bases.find((each) => pathsOf(clause, each).length > 0);
    if (!editsOf || !base) return [];
    const site = siteOf(drawing, clause, base, pathsOf(clause, base)[0] as Path);
    return [...untilSlow(editsOf(site))].flatMap((edit) => probeOf(drawing, clause, base, site, edit));
  });
  const isDeclared = declaredIn(spec);
  return [
    ...ofClauses,
    // The spec names the field and does not require it, so to reject this is to disagree with the spec.
    ...atEachPlace(spec, bases, 'optional-absent', true, (path) => (isDeclared(path) ? [undefined] : [])),
    // A list that may be left out may be empty, unless the spec says otherwise.
    ...atEachPlace(spec, bases, 'optional-absent', true, (path, part, { artifact, context }) =>
      Array.isArray(part) &&
      isDeclared(path) &&
      spec.violations(withPart(artifact, path, undefined), context).length === 0
        ? [[]]
        : [],
    ),
    ...atEachPlace(spec, bases, 'other-order', false, (_, part) => reversed(part)),
  ];
}

/** One control for each place where the edit leaves a good artifact. The items of a list count as one place. */
function atEachPlace(
  spec: Spec,
  bases: Example[],
  label: Label,
  isFirm: boolean,
  edit: (path: Path, part: Json, base: Example) => (Json | undefined)[],
): DrawnControl[] {
  const found = new Map<string, DrawnControl[]>();
  for (const base of bases) {
    let seen = 0;
    for (const [path, part] of everyPart(base.artifact)) {
      if (found.size === MOST_OF_A_KIND || ++seen > MOST_PARTS) break;
      const place = path.join('/').replace(/\b\d+\b/g, '*');
      for (const value of found.has(place) ? [] : edit(path, part, base)) {
        const made = madeFrom(spec, base, { ...base, artifact: withPart(base.artifact, path, value) });
        if (made.bytes === made.base) continue;
        const neighbour = isFirm ? bytesOf(spec, base.artifact) : undefined;
        const controls = proveWithNeighbour(spec, { ...made, kind: 'probe', label, expect: 'pass', neighbour });
        if (controls.length > 0) found.set(place, controls);
      }
    }
  }
  return [...found.values()].flat();
}

function declaredIn({ data }: Spec): (path: Path) => boolean {
  const pointers = data.clauses.flatMap((clause) => (clause.kind === 'keyword' ? [clause.pointer] : []));
  return (path) => {
    const property = `/properties${pointerOf(path.slice(-1).map(String))}/`;
    return path.length > 0 && pointers.some((pointer) => pointer.includes(property));
  };
}

function reversed(part: Json): Json[] {
  if (Array.isArray(part)) return [part.toReversed()];
  const isShort = typeof part === 'string' && part.length <= LONGEST_LIST;
  const [, before, items, after] = (isShort && LIST.exec(part)) || [];
  if (items === undefined || /^[\d,]+$/.test(items)) return [];
  return [`${before}${items.split(/(, ?)/).reverse().join('')}${after}`];
}
