import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { type Fault, meantFor } from './blame.js';
import { childrenAt } from './children.js';
import type { SchemaNode } from './graph.js';

export interface Outcome {
  /** Empty exactly when the value is valid. */
  faults: Fault[];
  /** The properties or items that `unevaluated*` passes over. */
  evaluated: (string | number)[];
}

export type Evaluate = (node: SchemaNode, value: Json) => Outcome;

/** The evaluation of one node on one value, while it is under way. */
export interface Visit extends Outcome {
  node: SchemaNode;
  evaluate: Evaluate;
  without: string | undefined;
}

const passed = ({ faults }: Outcome): boolean => faults.length === 0;

export function applySubschemas(visit: Visit, value: Json): void {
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
  const outcomes = visit.node[keyword].map((branch) => visit.evaluate(branch, value));
  const passing = outcomes.filter(passed);
  const meant = passing.length === 0 ? meantFor(outcomes) : undefined;
  for (const outcome of meant ? [meant] : passing) adopt(visit, outcome);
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
    const outcomes = items.map((item) => visit.evaluate(contains.node, item));
    const matching = [...items.keys()].filter((index) => passed(outcomes[index] as Outcome));
    const least = inForce(visit, 'minContains') ? Number(keywords.minContains) : 1;
    const meant = least === 1 && matching.length === 0 ? meantFor(outcomes) : undefined;
    if (meant) adoptBelow(visit, meant);
    else if (matching.length < least) blame(visit, matching.length === 0 ? 'contains' : 'minContains');
    if (inForce(visit, 'maxContains') && matching.length > Number(keywords.maxContains)) blame(visit, 'maxContains');
    if (contains.evaluates) for (const index of matching) visit.evaluated.push(index);
  }
  applyToParts(visit, [...items.entries()], unevaluatedItems);
}

function applyToParts(visit: Visit, parts: [string | number, Json][], unevaluated: SchemaNode | undefined): void {
  const evaluated = new Set(visit.evaluated);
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
function adopt(visit: Visit, outcome: Outcome): void {
  visit.faults.push(...outcome.faults);
  visit.evaluated = visit.evaluated.concat(outcome.evaluated);
}

function adoptBelow(visit: Visit, outcome: Outcome): void {
  for (const { pointer, miss, depth, count } of outcome.faults)
    visit.faults.push({ pointer, miss, depth: depth + 1, count });
}
