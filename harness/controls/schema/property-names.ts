import type { Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import { childrenAt } from '../../spec/schema/children.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import type { SchemaNode } from '../../spec/schema/graph.js';
import type { Site } from './site.js';
import { inForce, satisfies } from './synthesis/demands.js';
import { makeWord } from './synthesis/format-samples.js';
import { namingNodes } from './synthesis/objects.js';
import { matchOf } from './synthesis/strings.js';
import { synthesise } from './synthesis/synthesise.js';

/** Each subschema that the site's node has for properties, with a name that falls to it and, if possible, to it alone. */
export function namedChildren(site: Site, evaluate: Evaluate, random: Random): [string, SchemaNode][] {
  const { node } = site;
  const around = inForce(site.nodes, site.value ?? null, evaluate);
  const naming = namingNodes(around);
  const lawful = (like?: Json): Json | undefined =>
    synthesise({ nodes: naming, also: { type: 'string' }, like }, { random, evaluate });
  const named = (child: SchemaNode, names: unknown[], suits: (name: string) => boolean): [string, SchemaNode][] =>
    names
      .filter((name) => typeof name === 'string')
      .filter((name) => naming.every((rule) => satisfies(evaluate, rule, name)) && suits(name))
      .slice(0, 1)
      .map((name) => [name, child]);

  const patterned = node.patternProperties.flatMap(({ source, matches, node: child }) => {
    const drawn = [4, 4, 8, 2, 8].map((repeats) => matchOf(source, repeats, false, random));
    const names = [makeWord(random), ...drawn.map((name) => `${name}${makeWord(random)}`), ...drawn, lawful()];
    const alone = named(child, names, (name) => matches(name) && childrenAt(node, name).length === 1);
    return alone.length > 0 ? alone : named(child, names, matches);
  });
  const leftOver = (child: SchemaNode | undefined, owners: SchemaNode[]): [string, SchemaNode][] => {
    if (!child) return [];
    const word = makeWord(random);
    const elsewhere = around.flatMap((other) => [...other.properties.keys()]);
    const names = [word, lawful(word), word.toUpperCase(), '7', `% ${word}!`, word.repeat(50), '', '\n', ...elsewhere];
    const unclaimed = (name: string, nodes: SchemaNode[]): boolean =>
      nodes.every((other) => childrenAt(other, name).every((claimant) => claimant === child));
    const alone = named(child, names, (name) => unclaimed(name, around));
    return alone.length > 0 ? alone : named(child, names, (name) => unclaimed(name, owners));
  };
  return [
    ...node.properties,
    ...patterned,
    ...leftOver(node.additionalProperties, [node]),
    ...leftOver(node.unevaluatedProperties, inForce([node], site.value ?? null, evaluate)),
  ];
}
