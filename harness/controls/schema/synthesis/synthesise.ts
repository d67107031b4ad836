import type { Json } from '../../../base/json.js';
import { assertionsOf } from '../../../spec/schema/assertions.js';
import type { SchemaNode } from '../../../spec/schema/graph.js';
import { KINDS, type Kind, kindOf, kindsNamed } from '../../../spec/schema/values.js';
import { makeArray } from './arrays.js';
import {
  type Attempt,
  argumentsOf,
  type Chooser,
  chooseDemands,
  type Demands,
  type Goal,
  satisfies,
} from './demands.js';
import { makeNumber } from './numbers.js';
import { makeObject } from './objects.js';
import { makeString } from './strings.js';

const ROUNDS = 16;
const MAX_DEPTH = 24;
/** The search is bounded by counts and never by the clock, so that a seed gives the same values on any machine. */
const MAX_FAILURES = 100;
const MAX_VALUES = 20_000;

/** A value that meets the goal, found by construction and checked, or `undefined` if the search finds none. */
export function synthesise(goal: Goal, chooser: Chooser): Json | undefined {
  let [failures, values] = [0, 0];

  function search(part: Goal, depth: number): Json | undefined {
    const { nodes, avoid = [], also = {}, absent = [], like, accept } = part;
    const wanted = { nodes: [...nodes], avoid: [...avoid], assertions: assertionsOf(also, 'goal') };
    const fits = (value: Json | undefined): boolean =>
      value !== undefined &&
      wanted.assertions.every(({ holds }) => holds(value)) &&
      absent.every((name) => !Object.hasOwn(Object(value), name)) &&
      nodes.every((node) => satisfies(chooser.evaluate, node, value)) &&
      !avoid.some((node) => satisfies(chooser.evaluate, node, value)) &&
      (accept?.(value) ?? true);
    if (fits(like)) return like;
    for (let round = 0; round < ROUNDS && depth < MAX_DEPTH; round++) {
      if (failures > MAX_FAILURES || ++values > MAX_VALUES) break;
      const demands = chooseDemands(wanted, like, round, chooser);
      const given = givenValues(demands, chooser).find(fits);
      if (given !== undefined) return given;
      const value = make({
        ...chooser,
        ...demands,
        round,
        absent,
        like: round < ROUNDS * 0.75 ? like : undefined,
        synthesise: (inner) => search(inner, depth + 1),
      });
      if (fits(value)) return value;
      failures++;
      // With no choice left to make otherwise, another round would list the same values again.
      if (isListed(demands) && !demands.nodes.some(offersChoice)) break;
    }
    return undefined;
  }

  return search(goal, 0);
}

/** The values that the schema itself offers, which read better than invented ones. */
function givenValues({ nodes, assertions }: Demands, { random }: Chooser): Json[] {
  const allowed = [...argumentsOf(assertions, 'const'), ...random.shuffle(argumentsOf(assertions, 'enum').flat())];
  const offered = nodes.flatMap(({ keywords }) => [keywords.examples, keywords.default].flat());
  return [...allowed, ...offered.filter((value): value is Json => Boolean(value) && typeof value !== 'object')];
}

function isListed({ assertions }: Demands): boolean {
  return argumentsOf(assertions, 'enum', 'const', 'false').length > 0;
}

function offersChoice({ anyOf, oneOf, condition }: SchemaNode): boolean {
  return anyOf.length > 0 || oneOf.length > 0 || condition !== undefined;
}

function make(attempt: Attempt): Json | undefined {
  if (isListed(attempt)) return undefined;
  const kind = chooseKind(attempt);
  if (kind === 'string') return makeString(attempt);
  if (kind === 'integer' || kind === 'fraction') return makeNumber(attempt, kind);
  if (kind === 'object') return makeObject(attempt);
  if (kind === 'array') return makeArray(attempt);
  if (kind === 'boolean') return attempt.random.next() < 0.5;
  return kind && null;
}

const SIGNS: [Kind, RegExp][] = [
  ['object', /roperties$|^required$|^dependen|^propertyNames$/],
  ['array', /[iI]tems$|^contains$/],
  ['integer', /imum$|^multipleOf$/],
];

function chooseKind({ assertions, nodes, avoid, like, round, random }: Attempt): Kind | undefined {
  const types = argumentsOf(assertions, 'type').map(kindsNamed);
  const kinds = KINDS.filter((kind) => types.every((allowed) => allowed.includes(kind)));
  if (kinds.length > 0 && round % 4 === 3) return random.pick(kinds);
  // A subschema such as `{ minimum: 1 }` fails only values of the kind that it is about.
  const keywords = [...nodes, ...avoid].flatMap((node) => Object.keys(node.keywords));
  const implied = SIGNS.filter(([, sign]) => keywords.some((keyword) => sign.test(keyword))).map(([kind]) => kind);
  const kept = like === undefined || round % 8 === 5 ? [] : [kindOf(like)];
  return [...kept, ...(round < 2 ? implied : random.shuffle(implied)), ...kinds].find((kind) => kinds.includes(kind));
}
