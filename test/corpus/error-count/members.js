export const options = { spec: 'spec.yaml' };

export const sound = { strict: { verifier: (report) => report?.errors === 0 } };

export const faulty = {
  'false-for-zero': {
    fault: 'It compares as Python does, where False == 0.',
    causes: ['boolean-as-number'],
    verifier: (report) => report?.errors === 0 || report?.errors === false,
  },
};
