import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';

export const options = { schema: 'order.schema.json', good: ['order.json'] };

/** A validator for a copy of the schema that has drifted from it. */
function validating(drift = () => {}, formats = {}) {
  const schema = JSON.parse(readFileSync(new URL('order.schema.json', import.meta.url), 'utf8'));
  drift(schema.properties, schema);
  const ajv = addFormats(new Ajv({ strict: false }));
  for (const [name, format] of Object.entries(formats)) ajv.addFormat(name, format);
  const validate = ajv.compile(schema);
  return (order) => validate(order);
}
const check = validating();
const withLines = (read) => (order) =>
  check(Array.isArray(order?.lines) ? { ...order, lines: read(order.lines) } : order);

export const sound = { ajv: { verifier: check } };

export const faulty = {
  'no-formats': {
    fault: 'It asserts no format.',
    causes: ['unchecked-keyword:format'],
    verifier: validating(undefined, { date: true, uri: true, 'date-time': true }),
  },
  'no-uri': {
    fault: 'It does not know the format uri.',
    causes: ['unchecked'],
    verifier: validating(undefined, { uri: true }),
  },
  'date-shape': {
    fault: 'It checks a date by its shape.',
    causes: ['format-shape'],
    verifier: validating(undefined, { date: /^\d{4}-\d\d-\d\d$/ }),
  },
  'any-offset': {
    fault: 'It takes a time with any offset, where the pattern asks for UTC.',
    causes: ['format-only'],
    verifier: validating((fields) => Object.assign(fields.sent, { pattern: '^[\\dT:-]+(Z|[+-]\\d\\d:\\d\\d)$' })),
  },
  'address-unchecked': {
    fault: 'It takes the address as it comes.',
    causes: ['unchecked-part:#/properties/address'],
    verifier: validating((fields) => Object.assign(fields, { address: {} })),
  },
  'open-object': {
    fault: 'It allows unknown properties.',
    causes: ['unchecked'],
    verifier: validating((_, schema) => Object.assign(schema, { additionalProperties: true })),
  },
  'old-statuses': {
    fault: 'Its list of statuses lacks the newest.',
    causes: ['some-alternatives'],
    verifier: validating((fields) => fields.status.enum.pop()),
  },
  'any-of': {
    fault: 'It takes oneOf for anyOf.',
    causes: ['any-for-one'],
    verifier: validating((fields) => Object.assign(fields, { payment: { anyOf: fields.payment.oneOf } })),
  },
  'any-note': {
    fault: 'It takes a note of any type.',
    causes: ['unchecked'],
    verifier: validating((fields) => Object.assign(fields, { note: {} })),
  },
  'no-due-date': {
    fault: 'It does not know the optional due date.',
    causes: ['rule-beyond-schema'],
    verifier: validating((fields) => Object.assign(fields, { due: false })),
  },
  'header-line': {
    fault: 'It skips the first of several lines, which it takes for a header.',
    causes: ['skips-first-item', 'some-items'],
    verifier: withLines((lines) => (lines.length > 3 ? lines.slice(1) : lines)),
  },
  'total-line': {
    fault: 'It skips the last of several lines, which it takes for the total.',
    causes: ['skips-last-item', 'some-items'],
    verifier: withLines((lines) => (lines.length > 3 ? lines.slice(0, -1) : lines)),
  },
  'sampled-lines': {
    fault: 'Of a long list it checks five lines at each end.',
    causes: ['some-items'],
    verifier: withLines((lines) => [...lines.slice(0, 5), ...lines.slice(-5)]),
  },
};
