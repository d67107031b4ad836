// Python's keyword options as the library's. Only the spelling differs, so a new option needs no change here.
import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { checkUsage } from '../../base/usage.js';
import type { Spec } from '../../spec/types.js';
import type { VerdictMode } from '../../verifiers/types.js';
import { clientListener, clientVerifier, type Introduction } from './callables.js';

export interface ClientOptions {
  options: JsonObject;
  /** The options that are callables. A listener has no introduction. */
  callables: Record<string, Introduction | null>;
}

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** `read` gives the value of an option that the caller has a reader for. The keys inside any other are ours too. */
export async function optionsOf(
  { options, callables }: ClientOptions,
  read: (name: string, value: Json) => unknown = () => undefined,
): Promise<Record<string, unknown>> {
  const given = new Map<string, unknown>();
  for (const [written, value] of Object.entries(options)) {
    const name = camelCase(written);
    checkUsage(!given.has(name), `${snakeCase(name)} is given twice.`);
    const isDefinition = name === 'spec' && isObject(value);
    given.set(name, isDefinition ? await specDefinedBy(value) : (read(name, value) ?? withCamelKeys(value)));
  }
  const verdict = given.get('verdict') as VerdictMode | undefined;
  for (const [written, introduction] of Object.entries(callables)) {
    given.set(
      camelCase(written),
      introduction ? clientVerifier(written, introduction, verdict) : clientListener(written),
    );
  }
  // The library's own functions have no verdict mode, so it is applied here.
  if (callables.verifier) given.delete('verdict');
  return Object.fromEntries(given);
}

function withCamelKeys(value: Json): Json {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [camelCase(key), item]));
}

async function specDefinedBy(definition: JsonObject): Promise<Spec> {
  const { resolveSpec } = await import('../../spec/definition/resolve.js');
  return resolveSpec(definition, { folder: '.', placeOf: (path) => ['spec', ...path].join('.') });
}

/** Runs a check of options, whose message then spells them as Python does. */
export function inPythonWords<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof MustfailError) || error.code !== 'usage') throw error;
    const message = error.message.replace(/^createGate: /, '').replace(/\b[a-z]+(?:[A-Z][a-z]+)+\b/g, snakeCase);
    throw new MustfailError('usage', message);
  }
}
