import { digestJson } from '../base/digest.js';
import { createRandom, type Seed } from '../base/random.js';
import { drawControls } from '../controls/draw.js';
import { arrange } from '../controls/order.js';
import type { DrawnControl } from '../controls/types.js';
import { bytesOf } from '../spec/bytes.js';
import type { Example, Spec } from '../spec/types.js';
import type { AuditEvidence } from './types.js';

export type Drawn = Pick<AuditEvidence, 'controls' | 'bases'>;

export function drawAll(spec: Spec, seed: Seed): Drawn {
  const kinds = ['clause', 'known-good', 'probe', 'declared'] as const;
  return identify(drawControls(spec, { seed, kinds, depth: 'audit' }).controls);
}

/** The user's labelled artifacts and nothing else: with no rule to go by, no variation of one is known to be harmless. */
export function drawDeclared(spec: Spec, seed: Seed): Drawn {
  const controlOf = ({ artifact, context }: Example, clause: string | null): DrawnControl => {
    const bytes = bytesOf(spec, artifact);
    const breaks = spec.violations(artifact, context).map((violation) => violation.clause);
    const expect = clause === null ? 'pass' : 'fail';
    return { kind: 'declared', label: 'declared', expect, bytes, base: bytes, context, clause, breaks };
  };
  const good = spec.data.examples.map((example) => controlOf(example, null));
  const bad = spec.data.clauses.flatMap((clause) =>
    clause.kind === 'declared' ? clause.violations.map((violation) => controlOf(violation, clause.id)) : [],
  );
  return identify(arrange([...good, ...bad], createRandom(seed, 'cases')));
}

function identify(drawn: DrawnControl[]): Drawn {
  const bases = new Map<string, number>();
  const controls = drawn.map((control) => {
    const base = bases.get(control.base) ?? bases.size;
    bases.set(control.base, base);
    const id = digestJson([control.bytes, control.context, control.clause]).slice(0, 10);
    return { ...control, id, base };
  });
  return { controls, bases: [...bases.keys()] };
}
