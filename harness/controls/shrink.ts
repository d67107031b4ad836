import { jsonText } from '../base/exact-json.js';
import type { Json } from '../base/json.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import type { Spec } from '../spec/types.js';
import { traitOf } from './labels.js';
import { everyPart, withPart } from './parts.js';
import { prove } from './prove.js';
import type { DrawnControl } from './types.js';

const MAX_CALLS = 24;
const MAX_CANDIDATES = 400;

/**
 * A control as close to its good base as the verifier still gets wrong, in at most 24 calls. What it shares with the
 * base stays, so that the diff between them is the counterexample. Each candidate breaks the same clauses.
 */
export async function shrinkControl(
  spec: Spec,
  control: DrawnControl,
  stillWrong: (candidate: DrawnControl) => Promise<boolean>,
): Promise<DrawnControl> {
  // A smaller good artifact is no longer one that the user vouched for, and a smaller edge is no longer the edge.
  const atEdge = traitOf(control.label) === 'past-edge' || control.parts !== undefined;
  if (control.expect === 'pass' || control.kind === 'declared' || atEdge) return control;
  const tried = new Set([control.bytes]);
  let [best, calls] = [control, 0];
  for (let progress = true; progress; ) {
    progress = false;
    for (const bytes of smaller(spec, best)) {
      if (calls === MAX_CALLS || tried.size > MAX_CANDIDATES) return best;
      if (tried.has(bytes)) continue;
      tried.add(bytes);
      const candidate = prove(spec, { ...best, bytes, neighbour: undefined });
      if (candidate?.breaks.join('\0') !== best.breaks.join('\0') || candidate.leeway !== best.leeway) continue;
      calls++;
      if (!(await stillWrong(candidate))) continue;
      [best, progress] = [candidate, true];
      break;
    }
  }
  return best;
}

function* smaller(spec: Spec, control: DrawnControl): Generator<string> {
  const [artifact, base] = [artifactOf(spec, control.bytes), artifactOf(spec, control.base)];
  const inBase = new Map([...everyPart(base)].map(([path, value]) => [jsonText(path), value]));
  for (const [path, value] of everyPart(artifact)) {
    const original = inBase.get(jsonText(path));
    if (jsonText(original) === jsonText(value)) continue;
    const put = (part: Json | undefined): string => bytesOf(spec, withPart(artifact, path, part));
    if (path.length > 0) yield put(original);
    if (typeof value !== 'string') continue;
    for (const text of shorter(value, typeof original === 'string' ? original : '')) yield put(text);
  }
}

/** The text less one run of the words that it has over the original, the longest runs first. */
function* shorter(text: string, original: string): Generator<string> {
  const [words, shared] = [text.split(' '), original.split(' ')];
  let next = 0;
  const added = words.flatMap((word, index) => (word === shared[next] && ++next ? [] : [index]));
  for (let size = Math.ceil(added.length / 2); size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let from = 0; from < added.length; from += size) {
      const dropped = new Set(added.slice(from, from + size));
      if (words.length - dropped.size >= shared.length) yield words.filter((_, index) => !dropped.has(index)).join(' ');
    }
  }
}
