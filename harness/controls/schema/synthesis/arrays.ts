import type { Json } from '../../../base/json.js';
import type { SchemaNode } from '../../../spec/schema/graph.js';
import { identityOf } from '../../../spec/schema/values.js';
import type { Attempt } from './demands.js';
import { argumentsOf, satisfies, sizeRange, sizesToFail } from './demands.js';
import { nodesAt } from './objects.js';

const MAX_ITEMS = 5000;

/** How many items must, and may, match a `contains`. */
interface Quota {
  node: SchemaNode;
  least: number;
  most: number;
}

export function makeArray(attempt: Attempt): Json[] | undefined {
  const { assertions, nodes, evaluate, random, round } = attempt;
  const [min, max] = sizeRange(assertions, 'Items');
  if (min > Math.min(max, MAX_ITEMS)) return undefined;
  const like = Array.isArray(attempt.like) ? attempt.like : [];
  const unique = argumentsOf(assertions, 'uniqueItems').length > 0;
  const quotas = quotasOf(attempt);
  const owed = (): Quota[] => quotas.filter(({ least }) => least > 0);
  const wished = round < 2 ? like.length || 1 : random.pick([0, 1, 2, 3, ...sizesToFail(attempt, 'Items')]);
  const length = Math.min(max, Math.max(min, wished, ...quotas.map(({ least }) => least)));
  const items: Json[] = [];
  const seen = new Set<string>();
  while (items.length < Math.min(max, MAX_ITEMS) && (items.length < length || owed().length > 0)) {
    const goal = {
      nodes: nodesAt(nodes, items.length),
      avoid: quotas.filter(({ most }) => most <= 0).map(({ node }) => node),
      like: like[unique ? items.length : items.length % like.length],
      accept: (item: Json) => !unique || !seen.has(identityOf(item)),
    };
    const [quota] = owed();
    const matching = quota && attempt.synthesise({ ...goal, nodes: [...goal.nodes, quota.node] });
    const item = matching === undefined ? attempt.synthesise(goal) : matching;
    if (item === undefined) break;
    items.push(item);
    seen.add(identityOf(item));
    for (const met of quotas.filter(({ node }) => satisfies(evaluate, node, item))) {
      met.least--;
      met.most--;
    }
  }
  return items;
}

/** Where one of the three keywords is to be broken, the quota is the nearest that breaks it. */
function quotasOf({ nodes, avoid, without }: Attempt): Quota[] {
  const barred = avoid.flatMap(({ contains }) => (contains ? [{ node: contains.node, least: 0, most: 0 }] : []));
  const asked = nodes.flatMap(({ contains, keywords, pointer }): Quota[] => {
    if (!contains) return [];
    const [least, most] = [Number(keywords.minContains ?? 1), Number(keywords.maxContains ?? Infinity)];
    const exactly = (count: number): Quota[] => [{ node: contains.node, least: count, most: count }];
    if (without === `${pointer}/contains`) return exactly(0);
    if (without === `${pointer}/minContains`) return exactly(least - 1);
    if (without === `${pointer}/maxContains`) return exactly(most + 1);
    return [{ node: contains.node, least, most }];
  });
  return [...asked, ...barred];
}
