import type { Json } from '../base/json.js';
import { bytesOf } from '../spec/bytes.js';
import type { Clause, Example } from '../spec/types.js';
import { type Path, partAt, withPart } from './parts.js';
import { madeFrom, prove } from './prove.js';
import { repair } from './repair.js';
import { schemaCandidates } from './schema/candidates.js';
import type { SchemaCandidate } from './schema/isolate.js';
import { type Drawing, pathsOf } from './site.js';
import type { DrawnControl } from './types.js';

/** A good artifact with the part of it that a schema is about. */
interface Host {
  base: Example;
  path: Path;
  part: Json;
}

/** The controls for every keyword of the spec's schemas, made from good artifacts of which the first are preferred. */
export function keywordControls(drawing: Drawing, bases: readonly Example[], probes: boolean): DrawnControl[] {
  const { spec, random, depth } = drawing;
  return Object.entries(spec.data.schemas).flatMap(([name, bundle]) => {
    const clauses = new Map<string | null, Clause>();
    for (const clause of spec.clauses) {
      if (clause.data.kind === 'keyword' && clause.data.schema === name) clauses.set(clause.data.pointer, clause);
    }
    const [any] = clauses.values();
    const hosts = bases.flatMap((base) =>
      (any ? pathsOf(any, base) : [])
        .slice(-1)
        .map((path) => ({ base, path, part: partAt(base.artifact, path) ?? null })),
    );
    if (hosts.length === 0) return [];
    const candidates = schemaCandidates(
      bundle,
      hosts.map(({ part }) => part),
      { random, depth, probes },
    );
    return candidates.flatMap((candidate) => {
      const own = hosts.find(({ part }) => part === candidate.base);
      for (const host of own ? [own] : hosts) {
        const control = placed(drawing, candidate, host, clauses.get(candidate.pointer));
        if (control) return [control];
      }
      return [];
    });
  });
}

function placed(drawing: Drawing, candidate: SchemaCandidate, host: Host, clause?: Clause): DrawnControl | undefined {
  const { spec } = drawing;
  const { kind, label, expect, leeway, neighbour } = candidate;
  const put = (part: Json): Example => ({ ...host.base, artifact: withPart(host.base.artifact, host.path, part) });
  const proved = (example: Example | undefined): DrawnControl | undefined =>
    example &&
    prove(spec, {
      ...madeFrom(spec, put(candidate.base), example),
      ...{ kind, label, expect, leeway, clause: clause?.id },
      neighbour: neighbour === undefined ? undefined : bytesOf(spec, put(neighbour).artifact),
    });
  const example = put(candidate.value);
  return proved(example) ?? (kind === 'clause' ? proved(repair(drawing, example, clause)) : undefined);
}
