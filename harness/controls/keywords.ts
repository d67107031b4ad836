import type { Json } from '../base/json.js';
import { bytesOf } from '../spec/bytes.js';
import { compilePattern } from '../spec/pattern.js';
import { graphOf } from '../spec/schema/graph.js';
import type { Clause, Example, SchemaBundle } from '../spec/types.js';
import { type Path, partAt, withPart } from './parts.js';
import { partsOf } from './pattern/witnesses.js';
import { madeFrom, prove } from './prove.js';
import { repair } from './repair.js';
import type { SchemaCandidate } from './schema/isolate.js';
import { type Drawing, pathsOf } from './site.js';
import type { ClausePart, DrawnControl } from './types.js';

/** A good artifact with the part of it that a schema is about. */
interface Host {
  base: Example;
  path: Path;
  part: Json;
}

/** The controls that `search` finds for each of the spec's schemas, made from good artifacts of which the first are preferred. */
export function keywordControls(
  drawing: Drawing,
  bases: readonly Example[],
  search: (bundle: SchemaBundle, goods: Json[]) => SchemaCandidate[],
): DrawnControl[] {
  const { spec } = drawing;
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
    const candidates = search(
      bundle,
      hosts.map(({ part }) => part),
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

/** The parts of each `pattern` in the spec's schemas. */
export function keywordParts({ spec, random }: Drawing): ClausePart[] {
  return Object.entries(spec.data.schemas).flatMap(([name, bundle]) => {
    const patterns = graphOf(bundle).nodes.flatMap(({ assertions }) =>
      assertions.filter(({ keyword }) => keyword === 'pattern'),
    );
    const sources = new Map(patterns.map(({ pointer, argument }) => [pointer, String(argument)]));
    return spec.data.clauses.flatMap((data) => {
      const source = data.kind === 'keyword' && data.schema === name ? sources.get(data.pointer) : undefined;
      const parts = source === undefined ? [] : partsOf({ pattern: compilePattern(source), random });
      return parts.map((part) => ({ clause: data.id, part }));
    });
  });
}

function placed(drawing: Drawing, candidate: SchemaCandidate, host: Host, clause?: Clause): DrawnControl | undefined {
  const { spec } = drawing;
  const { kind, label, expect, leeway, neighbour, part } = candidate;
  const put = (value: Json): Example => ({ ...host.base, artifact: withPart(host.base.artifact, host.path, value) });
  const proved = (example: Example | undefined): DrawnControl | undefined =>
    example &&
    prove(spec, {
      ...madeFrom(spec, put(candidate.base), example),
      ...{ kind, label, expect, leeway, part, clause: clause?.id },
      neighbour: neighbour === undefined ? undefined : bytesOf(spec, put(neighbour).artifact),
    });
  const example = put(candidate.value);
  return proved(example) ?? (kind === 'clause' ? proved(repair(drawing, example, clause)) : undefined);
}
