import type { Json } from '../base/json.js';
import { inputsOf } from '../spec/create.js';
import { compilePattern } from '../spec/pattern.js';
import { textOf } from '../spec/text/template.js';
import type { Clause, Example, Vary } from '../spec/types.js';
import { transplant, varied } from './bases.js';
import type { Label } from './labels.js';
import { perClause } from './per-clause.js';
import { probesOf } from './probes.js';
import { madeFrom, prove } from './prove.js';
import { repair } from './repair.js';
import type { Drawing } from './site.js';
import { respellings } from './surroundings.js';
import type { DrawnControl } from './types.js';

const MAX_NAMES = 6;
const MAX_CLAUSES = 3;
const NUMERAL = /^-?\d+(\.\d+)?$/;

type Extreme = [Label, Json];

/** An example with one of the values that the spec varies made tiny, huge, negative, zero or repeated: good and bad. */
export function extremeProbes(drawing: Drawing): DrawnControl[] {
  const { spec, random } = drawing;
  return random
    .shuffle(Object.entries(spec.data.vary))
    .slice(0, MAX_NAMES)
    .flatMap(([name, way]) => {
      const example = random.pick(spec.data.examples.filter(({ context }) => Object.hasOwn(context, name)));
      const users = spec.clauses.filter(({ data }) => inputsOf(data).includes(name));
      // A function does not say which values it uses.
      const clauses = random.shuffle(users.length > 0 ? users : spec.clauses).slice(0, MAX_CLAUSES);
      return allowedExtremes(way, example.context[name] ?? null).flatMap(([label, value]) => {
        const base = repair(drawing, transplant(example, { ...varied(drawing, example).context, [name]: value }));
        const good = base && prove(spec, { ...madeFrom(spec, example, base), kind: 'probe', label, expect: 'pass' });
        if (!base || !good || good.leeway === 'open') return [];
        return [good, ...clauses.flatMap((clause) => underExtreme(drawing, clause, base, label))];
      });
    });
}

function underExtreme(drawing: Drawing, clause: Clause, base: Example, label: Label): DrawnControl[] {
  const as = (control: DrawnControl, leeway: DrawnControl['leeway']): DrawnControl => ({
    ...control,
    kind: 'probe',
    label,
    leeway,
  });
  // A verifier may fairly crash on a value that it never meets, but it may not pass a plain violation. Many
  // quantities are never negative, and a relative tolerance for one turns round below zero, so there it is only warned.
  const leeway = label === 'value-negative' ? 'open' : undefined;
  const plain = perClause(drawing, clause, [base], 1).map((control) =>
    as(control, leeway ?? control.leeway ?? 'malformed'),
  );
  if (label !== 'value-tiny' && label !== 'value-huge') return plain;
  // Where an absolute tolerance stands for a relative one or the reverse, it shows at these sizes, and only narrowly.
  const narrow = probesOf({ ...drawing, depth: 'gate' }, clause, base).find((probe) =>
    ['past-max', 'last-changed'].includes(probe.label),
  );
  return [...plain, ...(narrow ? [as(narrow, 'open')] : []), ...respellings(drawing, clause, [base])];
}

/** Only values that the spec's way of varying could give. */
function allowedExtremes(way: Vary, value: Json): Extreme[] {
  if (way === 'shape') return extremesOf(value);
  if ('pattern' in way) {
    const whole = compilePattern(`^(?:${way.pattern})$`);
    return extremesOf(value).filter(([, extreme]) => whole.test(textOf(extreme)));
  }
  const numbers = way.oneOf.filter((other) => NUMERAL.test(textOf(other)));
  const bySize = numbers.filter((other) => Number(other) > 0).sort((a, b) => Number(a) - Number(b));
  const extremes: [Label, Json | undefined][] = [
    ['value-tiny', bySize[0]],
    ['value-huge', bySize.at(-1)],
    ['value-negative', numbers.find((other) => Number(other) < 0)],
    ['value-zero', numbers.find((other) => Number(other) === 0)],
  ];
  return extremes.filter((extreme): extreme is Extreme => extreme[1] !== undefined && extreme[1] !== value);
}

function extremesOf(value: Json): Extreme[] {
  if (Array.isArray(value)) {
    const [first, ...rest] = value;
    if (first === undefined) return [];
    const inFirst = extremesOf(first).filter(([label]) => label !== 'value-repeated');
    return [
      ...inFirst.map(([label, item]): Extreme => [label, [item, ...rest]]),
      ['value-repeated', [first, first, ...rest.slice(1)]],
    ];
  }
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  const typed = (label: Label, written: string): Extreme => [
    label,
    typeof value === 'number' ? Number(written) : written,
  ];
  const repeated = typed('value-repeated', text.replace(/\d/g, '7'));
  if (!NUMERAL.test(text))
    return typeof value === 'string' && /\d/.test(text)
      ? [typed('value-zero', text.replace(/\d/g, '0')), repeated]
      : [];
  const fraction = /\.\d+/.exec(text)?.[0];
  return [
    typed('value-tiny', fraction ? '0.00037' : '1'),
    typed('value-huge', `7654321098${fraction?.slice(0, 3) ?? ''}`),
    typed('value-negative', Number(text) === 0 ? '-3' : text.replace(/^-?/, '-')),
    typed('value-zero', '0'),
    repeated,
  ];
}
