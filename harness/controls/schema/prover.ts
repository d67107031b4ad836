import type { Json } from '../../base/json.js';
import { SlowPatternError } from '../../spec/pattern.js';
import { createEvaluator, type Evaluate } from '../../spec/schema/evaluate.js';
import { graphOf, type SchemaNode } from '../../spec/schema/graph.js';
import { secondOpinion } from '../../spec/schema/second-opinion.js';
import type { SchemaBundle } from '../../spec/types.js';

/** Fixes the verdicts of whole documents. One on which Ajv reads the schema otherwise is never a control. */
export interface Prover {
  root: SchemaNode;
  evaluate: Evaluate;
  accepts(document: Json): boolean;
  proofFor(pointer: string): Proof;
  /** How many times a subschema has been evaluated: a measure of work that is the same on every machine. */
  steps(): number;
}

export interface Proof {
  /** Evaluates as if the keyword were not there. */
  evaluate: Evaluate;
  /** The subschema rejects the value for this keyword and no other. */
  breaksAlone(node: SchemaNode, value: Json): boolean;
  /** The schema rejects the document for this keyword alone, and accepts it once the keyword is removed. */
  isolates(document: Json): boolean;
}

export function createProver(bundle: SchemaBundle, goods: readonly Json[]): Prover {
  const { root } = graphOf(bundle);
  const meter = { steps: 0 };
  const evaluate = createEvaluator(undefined, meter);
  const opinion = secondOpinion(bundle);
  // An Ajv that rejects an example would reject all that is made from it.
  const ajvAccepts = opinion && goods.every(opinion) ? opinion : undefined;
  return {
    root,
    evaluate,
    accepts: (document) => evaluate(root, document).faults.length === 0 && ajvAccepts?.(document) !== false,
    steps: () => meter.steps,
    proofFor(pointer) {
      const lenient = createEvaluator(pointer, meter);
      const breaksAlone = (node: SchemaNode, value: Json): boolean => {
        const { faults } = evaluate(node, value);
        return faults.length === 1 && faults[0]?.pointer === pointer;
      };
      const isolates = (document: Json): boolean =>
        breaksAlone(root, document) && lenient(root, document).faults.length === 0 && ajvAccepts?.(document) !== true;
      return { evaluate: lenient, breaksAlone, isolates };
    },
  };
}

/** The items up to the one on which a pattern ran out of time: a made-up text is no reason to end the audit. */
export function* untilSlow<T>(items: Iterable<T>): Generator<T> {
  try {
    yield* items;
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
  }
}
