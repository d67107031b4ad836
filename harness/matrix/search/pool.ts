import type { Json } from '../../base/json.js';
import { createRandom, type Random } from '../../base/random.js';
import { everyPart, partAt, withPart } from '../../controls/parts.js';
import { artifactOf, bytesOf } from '../../spec/bytes.js';
import { partsAt } from '../../spec/parts.js';
import { fillValue } from '../../spec/text/template.js';
import type { ClauseData, Context, Example, Spec } from '../../spec/types.js';
import { edit, type Hints } from './edits.js';

export interface Sample {
  bytes: string;
  context: Context;
  breaks: string[];
}

const POOL_SIZE = 10_000;

/** Artifacts made by random edits of the spec's own, good and bad. They are the same on every run. */
export function poolOf(spec: Spec): Sample[] {
  const random = createRandom(0, 'search');
  const given = spec.data.clauses.flatMap((data) => ('violations' in data && data.violations) || []);
  const sample = (bytes: string, context: Context): Sample => ({
    bytes,
    context,
    breaks: spec.violations(artifactOf(spec, bytes), context).map(({ clause }) => clause),
  });
  const pool = [...spec.data.examples, ...given].map(({ artifact, context }) =>
    sample(bytesOf(spec, artifact), context),
  );
  while (pool.length < POOL_SIZE) {
    const example = random.pick(spec.data.examples);
    const artifact = edited(spec, example, random);
    if (spec.data.artifact === 'text' && typeof artifact !== 'string') continue;
    const bytes = spec.data.artifact === 'text' ? String(artifact) : JSON.stringify(artifact);
    pool.push(sample(random.next() < 0.03 ? bytes + random.pick([' ', '\r\n']) : bytes, example.context));
  }
  return pool;
}

function edited(spec: Spec, { artifact: start, context }: Example, random: Random): Json {
  let artifact = start;
  for (let edits = random.pick([1, 1, 1, 2, 3]); edits > 0; edits--) {
    const data = random.pick(spec.data.clauses);
    const aimed =
      data.at !== undefined && random.next() < 0.8 ? partsAt(artifact, data.at).map(({ path }) => path) : [];
    const path = random.pick(aimed.length > 0 ? aimed : [...everyPart(artifact)].map(([each]) => each));
    artifact = withPart(artifact, path, edit(partAt(artifact, path) ?? null, hintsOf(spec, data, context, random)));
  }
  return artifact;
}

function hintsOf(spec: Spec, data: ClauseData, context: Context, random: Random): Hints {
  const { id: _id, at: _at, kind: _kind, ...rule } = data;
  const own =
    data.kind === 'keyword'
      ? keywordValue(spec, data.schema, data.pointer)
      : fillValue(Object.values(rule).filter(isPlain), context);
  const leaves = [...everyPart(random.next() < 0.8 ? own : context)].map(([, value]) => value);
  const texts = leaves.filter((value) => typeof value === 'string');
  const numbers = leaves.map((value) => Number.parseFloat(String(value))).filter((number) => Math.abs(number) < 1e15);
  return { random, texts: texts.length > 0 ? texts : ['other'], numbers: numbers.length > 0 ? numbers : [1] };
}

function isPlain(value: unknown): value is string | number {
  return typeof value === 'number' || (typeof value === 'string' && !['exact', 'any', 'token'].includes(value));
}

function keywordValue({ data }: Spec, schema: string, pointer: string): Json {
  return partsAt(data.schemas[schema]?.root ?? null, pointer)[0]?.value ?? null;
}
