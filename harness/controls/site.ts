import type { Json } from '../base/json.js';
import type { Random } from '../base/random.js';
import { partsAt } from '../spec/parts.js';
import type { Clause, ClauseData, Context, Example, Spec } from '../spec/types.js';
import { type Path, withPart } from './parts.js';
import type { DrawOptions } from './types.js';

/** What every step of one draw needs. */
export interface Drawing {
  spec: Spec;
  random: Random;
  depth: DrawOptions['depth'];
}

/** One part of one artifact that one clause is about: all that an editor sees. */
export interface Site<Data = ClauseData> {
  data: Data;
  path: Path;
  value: Json;
  context: Context;
  random: Random;
  depth: DrawOptions['depth'];
  /** Whether this clause holds on the value. */
  holds(value: Json): boolean;
  /** Whether the value breaks no other clause that holds now. Clauses on length are left out: they are mended last. */
  keeps(value: Json): boolean;
  /** As `keeps`, with the clauses on length. */
  fits(value: Json): boolean;
  /** The texts that other clauses cite as violations. */
  offending(): string[];
  put(value: Json | undefined): Example;
}

export function isLength({ data }: Clause): boolean {
  return data.kind === 'words' || data.kind === 'chars';
}

export function brokenBy(spec: Spec, { artifact, context }: Example): string[] {
  return spec.violations(artifact, context).map(({ clause }) => clause);
}

export function pathsOf(clause: Clause, { artifact }: Example): Path[] {
  return partsAt(artifact, clause.data.at).flatMap(({ path, value }) => (value === undefined ? [] : [path]));
}

export interface Place {
  clause: Clause;
  example: Example;
  path: Path;
  value: Json;
  /** A clause that is broken on purpose, and must stay so. */
  aim?: Clause;
}

export function siteAt({ spec, random, depth }: Drawing, { clause, example, path, value, aim }: Place): Site {
  const { artifact, context } = example;
  const alone = clause.data.at === undefined ? clause : clause.with({ at: undefined });
  const put = (part: Json | undefined): Example => ({ artifact: withPart(artifact, path, part), context });
  let before: ReturnType<Spec['violations']> | undefined;
  const violationsBefore = (): NonNullable<typeof before> => (before ??= spec.violations(artifact, context));
  const harmless = (part: Json, ignored: string[]): boolean => {
    const broken = brokenBy(spec, put(part));
    const known = [clause.id, ...ignored, ...violationsBefore().map((violation) => violation.clause)];
    return (aim === undefined || broken.includes(aim.id)) && broken.every((id) => known.includes(id));
  };
  return {
    data: clause.data,
    path,
    value,
    context,
    random,
    depth,
    put,
    holds: (part) => alone.check(part, context) === null,
    keeps: (part) =>
      harmless(
        part,
        spec.clauses.filter(isLength).map(({ id }) => id),
      ),
    fits: (part) => harmless(part, []),
    offending: () =>
      violationsBefore().flatMap((found) => (found.span && found.clause !== aim?.id ? [found.span] : [])),
  };
}
