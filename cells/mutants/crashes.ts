import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'crashes',
  description: 'Throws on every call.',
  create: () => () => {
    throw new Error('The verifier lost its rule table.');
  },
});
