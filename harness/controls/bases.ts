import type { Json } from '../base/json.js';
import type { Random } from '../base/random.js';
import { textOf } from '../spec/text/template.js';
import type { Context, Example, Vary } from '../spec/types.js';
import { isOpen } from './readings.js';
import { repair } from './repair.js';
import { fromPattern, sameShape } from './shape.js';
import type { Drawing } from './site.js';
import { transplant } from './transplant.js';

const ATTEMPTS = 12;

/** The live artifact, repaired if it is bad; or else an example moved to its context; or else nothing. */
export function liveBase(drawing: Drawing, live: Example): Example | undefined {
  let base = repair(drawing, live);
  for (const example of drawing.spec.data.examples) base ??= repair(drawing, transplant(example, live.context));
  return base;
}

/** The example with the values that the spec varies drawn afresh; as it is, if no draw leaves it good. */
export function varied(drawing: Drawing, example: Example): Example {
  const { spec, random } = drawing;
  const ways = Object.entries(spec.data.vary).filter(([name]) => Object.hasOwn(example.context, name));
  for (let attempt = 0; attempt < ATTEMPTS && ways.length > 0; attempt++) {
    const drawn = ways.map(([name, way]) => [name, draw(way, example.context[name] ?? null, random)] as const);
    const context = { ...example.context, ...Object.fromEntries(drawn) };
    if (drawn.some(([name]) => overlaps(name, context, example.context))) continue;
    const fresh = repair(drawing, transplant(example, context));
    if (fresh && !isOpen(spec, fresh, [])) return fresh;
  }
  return example;
}

function draw(way: Vary, value: Json, random: Random): Json {
  if (way === 'shape') return sameShape(value, random);
  if ('oneOf' in way) return random.pick(way.oneOf);
  const text = fromPattern(way.pattern, random);
  if (text === undefined) return value;
  return typeof value === 'number' && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Whether one value contains another, or is contained in it, where the example's values did not. */
function overlaps(name: string, context: Context, original: Context): boolean {
  const nested = (values: Context, other: string): boolean => {
    const [a = '', b = ''] = [name, other].map((key) => textOf(values[key] ?? null).toLowerCase());
    return a.includes(b) || b.includes(a);
  };
  return Object.keys(context).some((other) => other !== name && nested(context, other) && !nested(original, other));
}
