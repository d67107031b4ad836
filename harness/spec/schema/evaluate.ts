import { MustfailError } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import type { SchemaBundle } from '../types.js';
import { applySubschemas, type Evaluate, type Outcome, type Visit } from './applicators.js';
import { type Fault, faultOf } from './blame.js';
import { graphOf, type SchemaNode } from './graph.js';

export type { Evaluate };

const MAX_NESTED_SUBSCHEMAS = 1000;

/** The keywords that a value breaks. Empty exactly when the schema accepts it. */
export function brokenKeywords(bundle: SchemaBundle, value: Json): ReadonlySet<string> {
  const { faults } = createEvaluator()(graphOf(bundle).root, value);
  return new Set(faults.map(({ pointer }) => pointer));
}

/**
 * Evaluates as if the keyword at `without` were not there, which would cost Ajv a compilation for every keyword.
 * It remembers the objects and lists that it has seen, so they must not be changed while it is in use.
 */
export function createEvaluator(without?: string, meter = { steps: 0 }): Evaluate {
  const seen = new WeakMap<object, Map<SchemaNode, Outcome>>();
  let nesting = 0;

  function evaluate(node: SchemaNode, value: Json): Outcome {
    if (typeof value !== 'object' || value === null) return evaluateAfresh(node, value);
    const outcomes = seen.get(value) ?? new Map<SchemaNode, Outcome>();
    const outcome = outcomes.get(node) ?? evaluateAfresh(node, value);
    seen.set(value, outcomes.set(node, outcome));
    return outcome;
  }

  function evaluateAfresh(node: SchemaNode, value: Json): Outcome {
    if (nesting >= MAX_NESTED_SUBSCHEMAS) {
      const limit = `more than ${MAX_NESTED_SUBSCHEMAS} subschemas, one inside another`;
      throw new MustfailError(
        'input',
        `The value is nested too deeply to validate: ${node.pointer} is under ${limit}.`,
      );
    }
    const faults = node.assertions
      .filter((assertion) => assertion.pointer !== without && !assertion.holds(value))
      .map((assertion) => faultOf(assertion, value));
    const visit: Visit = { node, evaluate, without, faults, evaluated: [] };
    meter.steps++;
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
function distinct(faults: Fault[]): Fault[] {
  if (faults.length < 2) return faults;
  const topmost = new Map<string, Fault>();
  for (const fault of faults.toSorted((a, b) => b.depth - a.depth)) {
    const other = topmost.get(fault.pointer);
    topmost.set(fault.pointer, other?.depth === fault.depth ? { ...fault, count: other.count + fault.count } : fault);
  }
  return [...topmost.values()];
}
