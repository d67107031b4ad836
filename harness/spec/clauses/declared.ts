import { same } from './equals.js';
import type { DataOf, Surroundings, Test } from './kind.js';

/** Breaks on its declared artifacts. One that is also an example under another context breaks under its own alone. */
export function declared({ violations }: DataOf<'declared'>, { examples }: Surroundings): Test {
  return (artifact, context) => {
    const matching = violations.filter((violation) => same(violation.artifact, artifact));
    if (matching.length === 0) return true;
    if (matching.some((violation) => same(violation.context, context))) return false;
    return examples.some((example) => same(example.artifact, artifact));
  };
}
