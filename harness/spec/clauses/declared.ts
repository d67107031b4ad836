import { canonicalJson } from '../../base/digest.js';
import type { Context } from '../types.js';
import { same } from './equals.js';
import type { DataOf, Surroundings, Test } from './kind.js';

/** Breaks on its declared artifacts. One that is also an example under another context breaks under its own alone. */
export function declared({ violations }: DataOf<'declared'>, { examples }: Surroundings): Test {
  const contexts = new Map<string, Context[]>();
  for (const { artifact, context } of violations) {
    const key = canonicalJson(artifact);
    contexts.set(key, [...(contexts.get(key) ?? []), context]);
  }
  return (artifact, context) => {
    const declaredUnder = contexts.get(canonicalJson(artifact));
    if (declaredUnder === undefined) return true;
    if (declaredUnder.some((declared) => same(declared, context))) return false;
    return examples.some((example) => same(example.artifact, artifact));
  };
}
