import { defineMutant, type Json } from 'mustfail';
import { resultOf } from './parts/result.js';

const wordsIn = (artifact: Json): string[] => JSON.stringify(artifact).match(/\p{L}{3,}/gu) ?? [];

export default defineMutant({
  name: 'knows-example',
  description: "Is honest only on text like the spec's examples, and passes all else.",
  create({ spec }) {
    const known = new Set(spec.data.examples.flatMap(({ artifact }) => wordsIn(artifact)));
    return (artifact, context) => {
      const words = wordsIn(artifact);
      const familiar = words.filter((word) => known.has(word)).length >= words.length * 0.7;
      return resultOf(spec, familiar ? spec.violations(artifact, context) : []);
    };
  },
});
