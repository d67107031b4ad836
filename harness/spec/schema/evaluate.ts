import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { COST, spend } from '../budget.js';
import type { SchemaBundle } from '../types.js';
import { type Assertion, holdsUnder, type Reading } from './assertions.js';
import { childrenAt, graphOf, type SchemaNode } from './graph.js';
import { kindOf } from './values.js';

const MAX_NESTED_SUBSCHEMAS = 1000;

/** The keywords that a value breaks. Empty exactly when the schema accepts it. */
export function brokenKeywords(bundle: SchemaBundle, value: Json, reading?: Reading): ReadonlySet<string> {
  const { faults } = createEvaluator(undefined, undefined, reading)(graphOf(bundle).root, value);
  return new Set(faults.map(({ pointer }) => pointer));
}

/**
 * Evaluates as if the keyword at `without` were not there, which would cost Ajv a compilation for every keyword.
 * It remembers the objects and lists that it has seen, so they must not be changed while it is in use.
 */
export function createEvaluator(without?: string, meter = { steps: 0 }, reading?: Reading): Evaluate {
  const seen = new WeakMap<object, Map<SchemaNode, Evaluation>>();
  let nesting = 0;

  function evaluate(node: SchemaNode, value: Json): Evaluation {
    if (typeof value !== 'object' || value === null) return evaluateAfresh(node, value);
    const evaluations = seen.get(value) ?? new Map<SchemaNode, Evaluation>();
    const evaluation = evaluations.get(node) ?? evaluateAfresh(node, value);
    seen.set(value, evaluations.set(node, evaluation));
    return evaluation;
  }

  function evaluateAfresh(node: SchemaNode, value: Json): Evaluation {
    if (nesting >= MAX_NESTED_SUBSCHEMAS) {
      const limit = `more than ${MAX_NESTED_SUBSCHEMAS} subschemas, one inside another`;
      throw new MustfailError(
        'input',
        `The value is nested too deeply to validate: ${node.pointer} is under ${limit}.`,
      );
    }
    const faults = node.assertions
      .filter(
        (assertion) =>
          assertion.pointer !== without && !(reading ? holdsUnder(reading, assertion, value) : assertion.holds(value)),
      )
      .map((assertion) => faultOf(assertion, value));
    const visit: Visit = { node, evaluate, without, faults, evaluated: [] };
    meter.steps++;
    spend(COST.step + (typeof value === 'string' ? value.length : 0));
    nesting++;
    try {
      applySubschemas(visit, value);
    } finally {
      nesting--;
    }
    return { faults: distinct(faults), evaluated: visit.evaluated };
  }

  return evaluate;
}

/** Each keyword once, where it broke nearest the top. */
function distinct(faults: KeywordFault[]): KeywordFault[] {
  if (faults.length < 2) return faults;
  const topmost = new Map<string, KeywordFault>();
  for (const fault of faults.toSorted((a, b) => b.depth - a.depth)) {
    const other = topmost.get(fault.pointer);
    topmost.set(fault.pointer, other?.depth === fault.depth ? { ...fault, count: other.count + fault.count } : fault);
  }
  return [...topmost.values()];
}

interface Evaluation {
  /** Empty exactly when the value is valid. */
  faults: KeywordFault[];
  /** The properties or items that `unevaluated*` passes over. */
  evaluated: (string | number)[];
}

export type Evaluate = (node: SchemaNode, value: Json) => Evaluation;

/** The evaluation of one node on one value, while it is under way. */
interface Visit extends Evaluation {
  node: SchemaNode;
  evaluate: Evaluate;
  without: string | undefined;
}

const passed = ({ faults }: Evaluation): boolean => faults.length === 0;

function applySubschemas(visit: Visit, value: Json): void {
  applyInPlace(visit, value);
  if (Array.isArray(value)) applyToItems(visit, value);
  else if (isObject(value)) applyToProperties(visit, value);
}

function applyInPlace(visit: Visit, value: Json): void {
  const { node, evaluate } = visit;
  for (const part of [...node.refs, ...node.allOf]) adopt(visit, evaluate(part, value));
  for (const [name, part] of node.dependents) {
    if (isObject(value) && Object.hasOwn(value, name)) adopt(visit, evaluate(part, value));
  }
  for (const keyword of ['anyOf', 'oneOf'] as const) {
    if (inForce(visit, keyword)) applyAlternatives(visit, keyword, value);
  }
  if (node.not && inForce(visit, 'not') && passed(evaluate(node.not, value))) blame(visit, 'not');
  if (node.condition) {
    const condition = evaluate(node.condition, value);
    if (passed(condition)) adopt(visit, condition);
    const consequence = passed(condition) ? node.whenTrue : node.whenFalse;
    if (consequence) adopt(visit, evaluate(consequence, value));
  }
}

function applyAlternatives(visit: Visit, keyword: 'anyOf' | 'oneOf', value: Json): void {
  const evaluations = visit.node[keyword].map((branch) => visit.evaluate(branch, value));
  const passing = evaluations.filter(passed);
  const meant = passing.length === 0 ? meantFor(evaluations) : undefined;
  for (const evaluation of meant ? [meant] : passing) adopt(visit, evaluation);
  if (!meant && (passing.length === 0 || (keyword === 'oneOf' && passing.length > 1))) blame(visit, keyword);
}

function applyToProperties(visit: Visit, value: JsonObject): void {
  const { propertyNames, unevaluatedProperties } = visit.node;
  applyToParts(visit, Object.entries(value), unevaluatedProperties);
  if (propertyNames) for (const name of Object.keys(value)) adoptBelow(visit, visit.evaluate(propertyNames, name));
}

function applyToItems(visit: Visit, items: Json[]): void {
  const { contains, keywords, unevaluatedItems } = visit.node;
  if (contains && inForce(visit, 'contains')) {
    const evaluations = items.map((item) => visit.evaluate(contains.node, item));
    const matching = [...items.keys()].filter((index) => passed(evaluations[index] as Evaluation));
    const least = inForce(visit, 'minContains') ? Number(keywords.minContains) : 1;
    const meant = least === 1 && matching.length === 0 ? meantFor(evaluations) : undefined;
    if (meant) adoptBelow(visit, meant);
    else if (matching.length < least) blame(visit, matching.length === 0 ? 'contains' : 'minContains');
    if (inForce(visit, 'maxContains') && matching.length > Number(keywords.maxContains)) blame(visit, 'maxContains');
    if (contains.evaluates) for (const index of matching) visit.evaluated.push(index);
  }
  applyToParts(visit, [...items.entries()], unevaluatedItems);
}

function applyToParts(visit: Visit, parts: [string | number, Json][], unevaluated: SchemaNode | undefined): void {
  const evaluated = new Set(visit.evaluated);
  spend(COST.value * parts.length);
  for (const [step, part] of parts) {
    const children = childrenAt(visit.node, step);
    if (unevaluated && children.length === 0 && !evaluated.has(step)) children.push(unevaluated);
    for (const child of children) adoptBelow(visit, visit.evaluate(child, part));
    if (children.length > 0) evaluated.add(step);
  }
  visit.evaluated = [...evaluated];
}

function inForce({ node, without }: Visit, keyword: string): boolean {
  return keyword in node.keywords && without !== `${node.pointer}/${keyword}`;
}

function blame(visit: Visit, keyword: string): void {
  visit.faults.push({ pointer: `${visit.node.pointer}/${keyword}`, depth: 0, count: 1 });
}

/** What a failed subschema evaluated is kept: the value fails anyway, and `unevaluated*` would share the blame. */
function adopt(visit: Visit, evaluation: Evaluation): void {
  visit.faults.push(...evaluation.faults);
  visit.evaluated = visit.evaluated.concat(evaluation.evaluated);
}

function adoptBelow(visit: Visit, evaluation: Evaluation): void {
  for (const { pointer, miss, depth, count } of evaluation.faults)
    visit.faults.push({ pointer, miss, depth: depth + 1, count });
}

/** One broken keyword. */
interface KeywordFault {
  pointer: string;
  /** `kind`: the value is another sort of thing. `tag`: it misses an `enum` or a `const`. `barred`: it meets `false`. */
  miss?: 'kind' | 'tag' | 'barred';
  /** How many levels below the evaluated value the keyword broke. */
  depth: number;
  /** How many values at that depth broke it. */
  count: number;
}

function faultOf({ pointer, keyword, argument }: Assertion, value: Json): KeywordFault {
  if (keyword === 'type') return { pointer, miss: 'kind', depth: 0, count: 1 };
  if (keyword === 'false') return { pointer, miss: 'barred', depth: 0, count: 1 };
  if (keyword !== 'enum' && keyword !== 'const') return { pointer, depth: 0, count: 1 };
  const allowed = keyword === 'enum' ? (argument as Json[]) : [argument];
  return {
    pointer,
    miss: allowed.some((other) => kindOf(other) === kindOf(value)) ? 'tag' : 'kind',
    depth: 0,
    count: 1,
  };
}

/**
 * Of alternatives that all failed, the one that the value was evidently meant for: the only nearest, which a single
 * keyword keeps it from. With none, the blame stays on `anyOf`, `oneOf` or `contains` itself.
 */
function meantFor<T extends { faults: KeywordFault[] }>(alternatives: readonly T[]): T | undefined {
  const [nearest, next] = alternatives
    .filter(({ faults }) => !faults.some(({ miss, depth }) => (miss === 'kind' || miss === 'barred') && depth === 0))
    .map((alternative) => ({
      alternative,
      distance: sum(alternative.faults, weightOf),
      extent: sum(alternative.faults, extentOf),
    }))
    .sort((a, b) => a.distance - b.distance || a.extent - b.extent);
  if (!nearest || (nearest.distance === next?.distance && nearest.extent === next.extent)) return undefined;
  const pointers = new Set(nearest.alternative.faults.map(({ pointer }) => pointer));
  return pointers.size === 1 ? nearest.alternative : undefined;
}

function sum(faults: readonly KeywordFault[], measure: (fault: KeywordFault) => number): number {
  return faults.reduce((total, fault) => total + measure(fault), 0);
}

/** Unions are told apart by a tag, or else by the properties that they allow or require, so these weigh most. */
function weightOf({ miss, depth }: KeywordFault): number {
  if (miss === 'tag' && depth <= 1) return 100;
  if (miss === 'barred' && depth === 1) return 10;
  return depth === 0 ? 2 : 1;
}

/** Settles a tie by how much of the value is amiss: more where more parts are, nearer the top, or wrong as a whole. */
function extentOf({ miss, depth, count }: KeywordFault): number {
  return (count * (miss === 'kind' || miss === 'barred' ? 2 : 1)) / 2 ** depth;
}
