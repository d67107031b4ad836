import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'stale-state',
  description: 'Answers from an earlier call: caches by context, or keeps its first failure.',
  variants: () => ['cache', 'kept-failure'],
  create({ spec, variant }) {
    const remembered = new Map<string, string[]>();
    return (artifact, context) => {
      const key = variant === 'cache' ? JSON.stringify(context) : 'any';
      const broken = remembered.get(key) ?? spec.violations(artifact, context).map(({ clause }) => clause);
      if (variant === 'cache' || broken.length > 0) remembered.set(key, broken);
      return resultOf(
        spec,
        broken.map((clause) => ({ clause })),
      );
    };
  },
});
