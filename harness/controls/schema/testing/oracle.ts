import { createRequire } from 'node:module';
import type { Json } from '../../../base/json.js';
import { pathOf, pointerOf, valueAt } from '../../../base/pointer.js';

const require = createRequire(import.meta.url);

/** Plain Ajv, set up with none of mustfail's code. */
export function ajvVerdicts(schema: Json): (value: Json) => boolean {
  const Ajv = require(`ajv/dist/${/2019|2020/.exec(Object(schema).$schema)?.[0] ?? 'ajv'}.js`);
  const options = { strict: false, logger: false, meta: false, validateSchema: false, code: { optimize: false } };
  const validate = require('ajv-formats')(new Ajv(options)).compile(schema);
  return (value) => validate(value);
}

/** The schema less one keyword or entry of `required`. A `false` that is no keyword's value becomes `true`. */
export function withoutKeyword(schema: Json, pointer: string): Json {
  const copy = structuredClone(schema);
  const path = pathOf(pointer);
  const [owner, step] = [path.at(-2), path.pop() as string];
  const parent = Object(valueAt(copy, pointerOf(path)));
  if (Array.isArray(parent) && owner === 'required') parent.splice(Number(step), 1);
  else if (parent[step] === false && !/^(const|additional.*|unevaluated.*|items)$/.test(step)) parent[step] = true;
  else delete parent[step];
  return copy;
}
