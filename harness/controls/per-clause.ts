import type { Clause, Example } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import type { Edit, Site } from './edits/types.js';
import type { Path } from './parts.js';
import { madeFrom, prove } from './prove.js';
import { repair } from './repair.js';
import { type Drawing, pathsOf, siteOf } from './site.js';
import type { DrawnControl } from './types.js';

/** The edits that break a clause at a site. */
export function* violationsAt(site: Site): Generator<Edit> {
  for (const edit of editorOf(site.data)?.breaks(site) ?? []) {
    if (edit.value === undefined || !site.holds(edit.value)) yield edit;
  }
}

/** Controls made from one good artifact that break this clause alone: the edit breaks it, and a repair mends the rest. */
export function* isolating(drawing: Drawing, clause: Clause, base: Example, paths?: Path[]): Generator<DrawnControl> {
  const { spec, random } = drawing;
  for (const path of paths ?? random.shuffle(pathsOf(clause, base)).slice(0, 3)) {
    const site = siteOf(drawing, clause, base, path);
    for (const { label, value, malformed } of violationsAt(site)) {
      const example = repair(drawing, site.put(value), clause);
      if (example === undefined) continue;
      const leeway = malformed ? 'malformed' : undefined;
      const control = prove(spec, {
        kind: 'clause',
        label,
        expect: 'fail',
        clause: clause.id,
        leeway,
        ...madeFrom(spec, base, example),
      });
      if (control) yield control;
    }
  }
}

/** Up to `count` controls from the first base that gives any. One that turns on an open matter is a last resort. */
export function perClause(drawing: Drawing, clause: Clause, bases: Iterable<Example>, count: number): DrawnControl[] {
  let open: DrawnControl | undefined;
  for (const base of bases) {
    const found = new Map<string, DrawnControl>();
    for (const control of isolating(drawing, clause, base)) {
      if (control.leeway === 'open') open ??= control;
      else if (found.set(control.bytes, control).size === count) break;
    }
    if (found.size > 0) return [...found.values()];
  }
  return open ? [open] : [];
}

/** The controls that the user wrote for a clause: declared ones, or a function's, which are proved like any other. */
export function given({ spec }: Drawing, { id, data }: Clause): DrawnControl[] {
  const violations = ('violations' in data && data.violations) || [];
  return violations.flatMap((violation) => {
    const made = {
      ...madeFrom(spec, spec.data.examples[0] as Example, violation),
      expect: 'fail',
      clause: id,
    } as const;
    if (data.kind === 'declared') return prove(spec, { ...made, kind: 'declared', label: 'declared' }) ?? [];
    const label = 'given-violation';
    return prove(spec, { ...made, kind: 'clause', label }) ?? prove(spec, { ...made, kind: 'probe', label }) ?? [];
  });
}
