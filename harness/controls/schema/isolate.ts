import type { Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import type { Assertion } from '../../spec/schema/assertions.js';
import { identityOf } from '../../spec/schema/values.js';
import type { Target } from './breakers/breaker.js';
import { BREAKERS } from './breakers/breakers.js';
import { blindEdits } from './breakers/edits.js';
import type { SchemaCandidate } from './candidate.js';
import type { Judge } from './judge.js';
import { assertionsAt, type Site } from './site.js';
import { type Goal, synthesise } from './synthesis/synthesise.js';

/** Documents that break one keyword of the site's node and no other, each in another way. */
export function* isolate(pointer: string, site: Site, judge: Judge, random: Random): Generator<SchemaCandidate> {
  const { node, value, base } = site;
  const { evaluate, breaksAlone, isolates } = judge.proofFor(pointer);
  const assertion = node.assertions.find((other) => other.pointer === pointer);
  const keyword = assertion?.keyword ?? pointer.slice(node.pointer.length + 1);
  if (assertion && isCovered(assertion, site)) return;
  // A value of another type is meant for no alternative, so the blame stays on the `anyOf` or `oneOf`.
  if (keyword === 'type' && site.isAlternative) return;
  // The part is judged first, since most values fail there, and at a fraction of the cost of the document.
  const accept = (other: Json): boolean => breaksAlone(node, other) && isolates(site.put(other));
  const draft = (goal: Partial<Goal>): Json | undefined =>
    synthesise(
      { like: value, ...goal, nodes: [...site.nodes, ...(goal.nodes ?? [])] },
      { random, evaluate, without: pointer },
    );
  const target: Target = {
    node,
    value,
    random,
    draft,
    argument: assertion?.argument ?? null,
    others: assertionsAt(site).filter((other) => other.pointer !== pointer),
    firstOf(values) {
      for (const other of values) if (accept(other)) return other;
      return undefined;
    },
    search: (goal) => draft({ ...goal, accept }),
  };
  const seen = new Set<string>();
  for (const [label, broken] of BREAKERS[keyword]?.(target) ?? []) {
    if (broken === undefined || seen.has(identityOf(broken))) continue;
    seen.add(identityOf(broken));
    yield { pointer, value: site.put(broken), base, expect: 'fail', kind: 'clause', label };
  }
  const edited = seen.size === 0 && value !== undefined ? target.firstOf(blindEdits(value, random)) : undefined;
  if (edited !== undefined)
    yield { pointer, value: site.put(edited), base, expect: 'fail', kind: 'clause', label: 'edited' };
}

/** Whether an `enum` or `const` beside the keyword allows nothing that breaks it, which spares a search. */
function isCovered(assertion: Assertion, { node }: Site): boolean {
  return node.assertions
    .filter((other) => other !== assertion && (other.keyword === 'enum' || other.keyword === 'const'))
    .some(({ keyword, argument }) => (keyword === 'enum' ? (argument as Json[]) : [argument]).every(assertion.holds));
}
