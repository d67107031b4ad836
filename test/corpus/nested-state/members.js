import { isDeepStrictEqual } from 'node:util';

export const options = { spec: 'spec.yaml' };

const address = { city: 'Leeds', floor: 2 };
const stateWith = (own) => ({ order: { id: 7, customer: { name: 'Ada', address: own }, paid: true }, open: 1 });

export const sound = { 'whole-state': { verifier: (state) => isDeepStrictEqual(state, stateWith(address)) } };

export const faulty = {
  'open-address': {
    fault: 'Of the innermost object it compares only the fields that it expects.',
    causes: ['allows-more'],
    verifier(state) {
      const own = state?.order?.customer?.address;
      return own?.city === address.city && own.floor === address.floor && isDeepStrictEqual(state, stateWith(own));
    },
  },
};
