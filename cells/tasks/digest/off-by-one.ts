import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'words-off-by-one',
  description: 'Lets a text through that has one word more than the limit.',
  variants: (spec) => spec.clauses.filter(({ data }) => data.kind === 'words' && data.max).map(({ id }) => id),
  create({ spec, variant }) {
    const clauses = spec.clauses.map((clause) =>
      clause.id === variant && clause.data.kind === 'words'
        ? clause.with({ max: Number(clause.data.max) + 1 })
        : clause,
    );
    return (artifact, context) => clauses.every((clause) => !clause.check(artifact, context));
  },
});
