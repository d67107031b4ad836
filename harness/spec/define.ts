import { dirname, isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Origin, Path } from './definition/field.js';
import { resolveSpec } from './definition/resolve.js';
import type { SpecDefinition } from './definition/types.js';
import type { Artifact, Context, Spec } from './types.js';

/** Checks a definition and makes it a spec. File names in it are relative to the file that calls this. */
export function defineSpec<A = Artifact, C = Context>(definition: SpecDefinition<A, C>): Spec {
  return resolveSpec(definition, callerOrigin());
}

function callerOrigin(): Origin {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, defineSpec);
  const [, location = '', line] = /^\s+at (?:.*? \()?(.+):(\d+):\d+\)?$/m.exec(trace.stack ?? '') ?? [];
  const file = location.startsWith('file:') ? fileURLToPath(location) : location;
  const known = isAbsolute(file);
  const call = known ? `${relative('.', file)}:${line}` : 'defineSpec';
  return {
    folder: known ? dirname(file) : '.',
    placeOf: (path) => (path.length === 0 ? call : `${call}, at ${accessorOf(path)}`),
  };
}

function accessorOf(path: Path): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .slice(1);
}
