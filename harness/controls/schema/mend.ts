import { isObject, type Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import { createEvaluator } from '../../spec/schema/evaluate.js';
import { graphOf, type SchemaNode } from '../../spec/schema/graph.js';
import type { SchemaBundle } from '../../spec/types.js';
import { conjuncts, satisfies } from './synthesis/demands.js';
import { nodesAt } from './synthesis/objects.js';
import { synthesise } from './synthesis/synthesise.js';

/**
 * The document with each part that the schema rejects replaced, and all else kept. It works from the leaves up, so
 * each fault is a small search of its own. A part that cannot be mended stays as it is.
 */
export function mendBySchema(bundle: SchemaBundle, document: Json, random: Random): Json {
  const evaluate = createEvaluator();

  function mend(nodes: SchemaNode[], value: Json): Json {
    if (nodes.every((node) => satisfies(evaluate, node, value))) return value;
    const around = conjuncts(nodes);
    const like = Array.isArray(value)
      ? value.map((item, index) => mend(nodesAt(around, index), item))
      : isObject(value)
        ? Object.fromEntries(Object.entries(value).map(([name, part]) => [name, mend(nodesAt(around, name), part)]))
        : value;
    const mended = synthesise({ nodes, like }, { random, evaluate });
    return mended === undefined ? like : mended;
  }

  return mend([graphOf(bundle).root], document);
}
