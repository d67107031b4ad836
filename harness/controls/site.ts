import type { Json } from '../base/json.js';
import type { Random } from '../base/random.js';
import { otherVerdicts } from '../spec/create.js';
import { partsAt } from '../spec/parts.js';
import type { Clause, Example, Spec } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import type { Site } from './edits/types.js';
import { type Path, partAt, withPart } from './parts.js';
import type { DrawOptions } from './types.js';

/** What every step of one draw needs. */
export interface Drawing {
  spec: Spec;
  random: Random;
  depth: DrawOptions['depth'];
}

/** Clauses with a lower turn are mended first. */
export function mendingTurn({ data }: Clause): number {
  return [undefined, 'late', 'last'].indexOf(editorOf(data)?.mended);
}

export function isMendedLast({ data }: Clause): boolean {
  return editorOf(data)?.mended === 'last';
}

export function brokenBy(spec: Spec, { artifact, context }: Example): string[] {
  return spec.violations(artifact, context).map(({ clause }) => clause);
}

export function pathsOf(clause: Clause, { artifact }: Example): Path[] {
  return partsAt(artifact, clause.data.at).flatMap(({ path, value }) => (value === undefined ? [] : [path]));
}

/** `aim` is a clause that is broken on purpose, and must stay so. */
export function siteOf(
  { spec, random, depth }: Drawing,
  clause: Clause,
  example: Example,
  path: Path,
  aim?: Clause,
): Site {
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
    value: partAt(artifact, path) ?? null,
    context,
    random,
    depth,
    put,
    holds: (part) => alone.check(part, context) === null,
    keeps: (part) =>
      harmless(
        part,
        spec.clauses.filter(isMendedLast).map(({ id }) => id),
      ),
    fits: (part) => harmless(part, []),
    isolates: (part) => harmless(part, []) && !otherVerdicts(spec, clause.data, put(part)).includes(true),
    offending: () =>
      violationsBefore().flatMap((found) => (found.span && found.clause !== aim?.id ? [found.span] : [])),
  };
}
