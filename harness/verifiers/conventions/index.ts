import type { Binding } from '../python/binding.js';
import { autoevals } from './autoevals.js';
import { inspect } from './inspect.js';
import { lmEval } from './lm-eval.js';
import { promptfoo } from './promptfoo.js';
import { trl } from './trl.js';
import type { Callee, Convention } from './types.js';
import { verifiers } from './verifiers.js';
import { verifiersV1 } from './verifiers-v1.js';
import { verl } from './verl.js';

/** Those that know a grader by its type come before those that know it by the names of its parameters. */
const CONVENTIONS: Convention[] = [inspect, verifiersV1, autoevals, verifiers, trl, verl, lmEval, promptfoo];

/** The calls of the first framework that claims the grader, if any does. */
export function conventionalBindings(callee: Callee): Binding[] {
  for (const { name, bindingsOf } of CONVENTIONS) {
    const bindings = bindingsOf(callee);
    if (bindings.length > 0) return bindings.map((binding) => ({ ...binding, convention: name }));
  }
  return [];
}

export function conventionOf(binding: Binding | null): Convention | undefined {
  return CONVENTIONS.find(({ name }) => name === binding?.convention);
}
