import { artifactOf } from '../../spec/bytes.js';
import { assess } from '../assess.js';
import { drawControls } from '../draw.js';
import { ALL_KINDS, draft, invoice, reply } from './specs.js';

const exact = (text, value) => text.includes(value);
const folded = (text, value) => text.toLowerCase().includes(value.toLowerCase());
const tokens = (text, value) => new RegExp(`(?<!\\w)${value.replace(/[+.]/g, '\\$&')}(?!\\w)`).test(text);
const cents = (number) => Math.round(number * 1e6) / 1e4;

/** Verifiers as a user would write them, sharing no code with the specs. */
const checks = {
  draft:
    (has) =>
    (text, { value, notesValue }) =>
      has(text, value) && !has(text, notesValue),
  reply:
    (has) =>
    (text, { reference, legacy, amount }) => {
      const words = text.trim().split(/\s+/).length;
      const sums = text.match(/-?\d+\.\d+/g) ?? [];
      const order = has === folded ? /ORD-\d{4}/i : /ORD-\d{4}/;
      return (
        has(text, reference) &&
        !has(text, legacy) &&
        order.test(text) &&
        words >= 8 &&
        words <= 60 &&
        sums.some((sum) => Math.abs(cents(sum) - cents(amount)) <= 50)
      );
    },
  invoice:
    (has) =>
    (it, { customer, total }) =>
      (has === folded ? it.customer.toUpperCase() : it.customer) === customer &&
      Math.abs(cents(it.total) - cents(total)) <= cents(total * 0.02) + 1e-6 &&
      JSON.stringify(it.tags) === '["paid","eu"]' &&
      it.lines.every(({ sku, quantity }) => /^[A-Z]{2}-\d{3}$/.test(sku) && quantity > 0) &&
      it.note.length >= 10 &&
      it.note.length <= 80 &&
      !/\bidiot\b/i.test(it.note),
};

const textRules = [
  (text) => text.startsWith('Hello'),
  (text) => text.length <= 305,
  (text) => text.length >= 60,
  (text) => /[.!]$/.test(text.trim()),
  (text) => !/ {2}/.test(text),
];
const extraRules = {
  draft: textRules,
  reply: textRules,
  invoice: [(it) => it.lines.length <= 2, (it) => it.note.endsWith('.')],
};

/** Each control on which a correct or reasonably different verifier would be blamed. */
export function accusations(seeds) {
  return Object.entries({ draft, reply, invoice }).flatMap(([name, spec]) => {
    const correct = checks[name](exact);
    const stricter = extraRules[name].map(
      (rule) => (artifact, context) => correct(artifact, context) && rule(artifact),
    );
    const verifiers = [correct, checks[name](folded), checks[name](tokens), ...stricter];
    const draws = seeds.flatMap((seed) => ['gate', 'audit'].map((depth) => ({ seed, kinds: ALL_KINDS, depth })));
    return draws.flatMap((options) => {
      const { controls } = drawControls(spec, options);
      return verifiers.flatMap((verifier, index) => {
        const assessments = assess(
          controls.map((control) => ({ control, verdict: verdictOf(verifier, spec, control) })),
        );
        const blamed = controls.filter((_, at) => assessments[at] === 'wrong' || assessments[at] === 'error');
        return blamed.map(({ label, bytes }) => ({ name, verifier: index, seed: options.seed, label, bytes }));
      });
    });
  });
}

function verdictOf(verifier, spec, { bytes, context }) {
  try {
    return verifier(artifactOf(spec, bytes), context) ? 'pass' : 'fail';
  } catch {
    return 'error';
  }
}
