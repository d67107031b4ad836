export const options = { spec: 'spec.yaml' };

const same = (plan, { stops }) => Array.isArray(plan?.stops) && JSON.stringify(plan.stops) === JSON.stringify(stops);

export const sound = { 'every-stop': { verifier: same } };

export const faulty = {
  'each-stop-once': {
    fault: 'It demands that no stop comes twice, though a route may name one twice.',
    verifier: (plan, row) => same(plan, row) && new Set(plan.stops).size === plan.stops.length,
  },
};
