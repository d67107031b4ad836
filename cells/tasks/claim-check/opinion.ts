import { defineMutant, type JsonObject, type Reference } from 'mustfail';
import { onlyForClaims } from './variants.js';

const SYSTEM = 'Does the claim agree with the records? Answer yes or no.';

const record = ({ entity, metric, period, value, unit }: Reference): string =>
  `${entity}, ${metric}, ${period}: ${value} ${unit}`;

export default defineMutant({
  name: 'claim-opinion',
  description: "Takes the model's own opinion of a claim for the verdict.",
  variants: onlyForClaims('model'),
  create({ model }) {
    // Many controls share a sentence, and one opinion of it is enough.
    const opinions = new Map<string, boolean>();
    return async (artifact, context) => {
      const records = (context.references as Reference[]).map(record).join('\n');
      const prompt = `Records:\n${records}\nClaim: ${(artifact as JsonObject | null)?.sentence}`;
      if (!opinions.has(prompt)) {
        const { reply } = await model.ask({ system: SYSTEM, prompt, label: 'opinion', maxTokens: 4 });
        opinions.set(prompt, /^\W*yes/i.test(reply.text));
      }
      return opinions.get(prompt) === true;
    };
  },
  script:
    () =>
    ({ messages }) =>
      messages[0]?.text === SYSTEM ? { text: 'Yes.' } : undefined,
});
