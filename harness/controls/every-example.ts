import { canonicalJson } from '../base/digest.js';
import { bytesOf } from '../spec/bytes.js';
import type { Example } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import { keywordControls } from './keywords.js';
import { perClause } from './per-clause.js';
import { wholeProbes } from './probes.js';
import { anyKnownBad } from './schema/candidates.js';
import type { Drawing } from './site.js';
import type { DrawnControl } from './types.js';

/** Up to this many pairs of an example and a clause all get a control. With more, the examples share out the clauses. */
const MAX_PAIRS = 60;

/** Known-bads for the examples that those `drawn` were not made from, since a verifier may be blind on some only. */
export function forEveryExample(drawing: Drawing, drawn: readonly DrawnControl[]): DrawnControl[] {
  const { spec, random } = drawing;
  const isFirm = ({ expect, leeway }: DrawnControl): boolean => expect === 'fail' && leeway !== 'open';
  const met = new Map<string, Set<string | null>>();
  for (const { base, context, clause } of drawn.filter((control) => isFirm(control) && control.kind === 'clause')) {
    const key = canonicalJson([base, context]);
    met.set(key, (met.get(key) ?? new Set()).add(clause));
  }
  const clauses = random.shuffle(spec.clauses.filter(({ data }) => editorOf(data)));
  const share = Math.max(1, Math.floor(MAX_PAIRS / spec.data.examples.length));

  return spec.data.examples.flatMap((example: Example, index) => {
    const already = met.get(canonicalJson([bytesOf(spec, example.artifact), example.context])) ?? new Set();
    const first = (index * share) % clauses.length;
    const made: DrawnControl[] = [];
    for (const clause of [...clauses.slice(first), ...clauses.slice(0, first)]) {
      if (made.length < share && !already.has(clause.id))
        made.push(...perClause(drawing, clause, [example], 1).filter(isFirm));
    }
    if (already.size === 0)
      made.push(...keywordControls(drawing, [example], (bundle, goods) => anyKnownBad(bundle, goods, random)));
    return already.size > 0 || made.some(isFirm) ? made : wholeProbes(drawing, example).filter(isFirm).slice(0, 1);
  });
}
