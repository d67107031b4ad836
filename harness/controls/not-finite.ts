// Python writes NaN and Infinity into JSON, and reads them back as numbers. No comparison with NaN is true, and an
// infinite difference is within any tolerance that grows with the number.
import type { Json } from '../base/json.js';
import { bytesOf } from '../spec/bytes.js';
import { everyPart, withPart } from './parts.js';
import { prove } from './prove.js';
import { brokenBy, type Drawing } from './site.js';
import type { DrawnControl } from './types.js';

const MOST_NUMBERS = 4;
const MOST_PARTS = 300;
const MARK = 'mustfail: not finite';
const FAR = 1e300;

export function notFiniteProbes({ spec, random }: Drawing): DrawnControl[] {
  if (spec.data.artifact !== 'json') return [];
  const { artifact, context } = random.pick(spec.data.examples);
  const probe = { kind: 'probe', label: 'not-finite', expect: 'fail', leeway: 'malformed', context } as const;
  const base = bytesOf(spec, artifact);
  const bounded = new Map<string, DrawnControl[]>();
  for (const [path, part] of [...everyPart(artifact)].slice(0, MOST_PARTS)) {
    if (typeof part !== 'number' || bounded.size === MOST_NUMBERS) continue;
    const put = (value: Json): Json => withPart(artifact, path, value);
    const [above, below] = [FAR, -FAR].map((far) => brokenBy(spec, { artifact: put(far), context })) as [
      string[],
      string[],
    ];
    // An infinity on a side that has no bound may fairly pass.
    const words = ['NaN', ...(above.length > 0 ? ['Infinity'] : []), ...(below.length > 0 ? ['-Infinity'] : [])];
    const clauses = [...above, ...below].join();
    if (words.length === 1 || bounded.has(clauses)) continue;
    const marked = bytesOf(spec, put(MARK));
    bounded.set(
      clauses,
      words.flatMap((word) => prove(spec, { ...probe, base, bytes: marked.replace(`"${MARK}"`, word) }) ?? []),
    );
  }
  return [...bounded.values()].flat();
}
