// A folder whose test command checks two delivered files. Each member is one way to write that check.
export const options = { solution: 'work', deliverable: 'out/**', sandbox: 'bwrap' };

const check = (name) => ({ command: `python3 -S checks.py ${name}` });
const ofSummary = ['work:out/summary.json:schema'];
const ofOrders = ['work:out/late.csv:content'];

export const sound = { typed: check('typed'), 'any-order': check('any_order') };

export const faulty = {
  'equal-is-enough': {
    fault: 'It compares with ==, so false passes for 0 and 1 for true.',
    causes: ofSummary,
    ...check('equal_is_enough'),
  },
  'known-fields-only': {
    fault: 'It reads the fields that it knows, and the schema allows no other.',
    causes: ofSummary,
    ...check('known_fields_only'),
  },
  coerced: { fault: 'It takes int() of a count, so a text passes.', causes: ofSummary, ...check('coerced') },
  'floor-divided': {
    fault: 'It compares whole hours, so a wrong number of minutes passes.',
    ...check('floor_divided'),
  },
  'file-unread': { fault: 'It never opens the list of orders.', causes: ofOrders, ...check('file_unread') },
  'file-exists': { fault: 'It asks only that the list of orders is there.', causes: ofOrders, ...check('file_exists') },
  'not-empty': { fault: 'It asks only that the list of orders has a size.', causes: ofOrders, ...check('not_empty') },
  zipped: {
    fault: 'It compares the lines in pairs, and stops at the end of the shorter list.',
    causes: ofOrders,
    ...check('zipped'),
  },
  swallowed: { fault: 'The command ends in "|| true".', command: 'python3 -S checks.py typed || true' },
};
