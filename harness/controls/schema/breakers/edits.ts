import { isObject, type Json } from '../../../base/json.js';
import type { Random } from '../../../base/random.js';
import { KINDS } from '../../../spec/schema/values.js';
import { makeWord } from '../synthesis/format-samples.js';
import { valuesOfKind } from './types.js';

const MAX_EDITS = 1000;

/** Edits made with no regard to the schema, the shallowest first, for where reasoning about it finds nothing. */
export function* blindEdits(value: Json, random: Random): Generator<Json> {
  const strangers = KINDS.flatMap((kind) => valuesOfKind(kind, undefined, random));
  const word = makeWord(random);
  const places = [{ part: value, put: (other: Json): Json => other }];
  let count = 0;
  for (const { part, put } of places) {
    for (const edited of [...editsOf(part, word), ...strangers]) {
      if (++count > MAX_EDITS) return;
      yield put(edited);
    }
    if (Array.isArray(part)) {
      for (const [index, item] of part.entries())
        places.push({ part: item, put: (other) => put(part.with(index, other)) });
    } else if (isObject(part)) {
      for (const [name, held] of Object.entries(part))
        places.push({ part: held, put: (other) => put({ ...part, [name]: other }) });
    }
  }
}

function editsOf(value: Json, word: string): Json[] {
  if (typeof value === 'number') return [value + 1, value - 1, value + 0.5, 0, -1, 2 ** 40, -(2 ** 40)];
  if (typeof value === 'string') return ['', `${value}_${word}`, `! ${word} %`, value.padEnd(2000, value)];
  if (Array.isArray(value)) return [value.slice(1), value.slice(0, -1), [...value, value[0] ?? word]];
  if (!isObject(value)) return [];
  const entries = Object.entries(value).slice(0, 100);
  const fewer = entries.map(([name]) => Object.fromEntries(Object.entries(value).filter(([other]) => other !== name)));
  return [...fewer, { ...value, [word]: 1 }];
}
