import type { Clause, ClauseData, Context, Json, Spec, Verifier } from 'mustfail';
import { resultOf } from './result.js';

/** How a mutant reads one part. `clause` is aimed at the part itself. */
export type Reading = (part: Json, context: Context, clause: Clause) => boolean;

export interface Misreading {
  /** The clauses that it gets wrong. The rest are evaluated as the spec says. */
  clauses: (data: ClauseData) => boolean;
  passes?: Reading;
  /** Which of the parts that a `*` stands for it looks at. */
  looksAt?: <Part>(parts: Part[]) => Part[];
}

export const holds: Reading = (part, context, clause) => clause.check(part, context) === null;

/** A verifier that is right but for how it reads some clauses. */
export function misreading(spec: Spec, { clauses, passes = holds, looksAt = (parts) => parts }: Misreading): Verifier {
  const misread = new Map(
    spec.clauses.filter(({ data }) => clauses(data)).map((clause) => [clause, clause.with({ at: undefined })]),
  );
  return (artifact, context) => {
    const real = new Map(spec.violations(artifact, context).map((violation) => [violation.clause, violation]));
    const violations = spec.clauses.flatMap((clause) => {
      const alone = misread.get(clause);
      if (!alone) return real.get(clause.id) ?? [];
      const parts = looksAt(partsAt(artifact, clause.data.at));
      if (parts.every((part) => part !== undefined && passes(part, context, alone))) return [];
      return real.get(clause.id) ?? { clause: clause.id };
    });
    return resultOf(spec, violations);
  };
}

/** `names`, if the spec has a clause for the mutant to get wrong. */
export function where(spec: Spec, clauses: Misreading['clauses'], names: string[]): string[] {
  return spec.data.clauses.some(clauses) ? names : [];
}

/** What a clause's `{{name}}`s stand for. */
export function filled(template: Json, context: Context): Json {
  if (Array.isArray(template)) return template.map((item) => filled(item, context));
  if (typeof template !== 'string') return template;
  const whole = /^\{\{\s*([^\s{}]+)\s*\}\}$/.exec(template)?.[1];
  if (whole !== undefined) return context[whole] ?? null;
  return template.replace(/\{\{\s*([^\s{}]+)\s*\}\}/g, (_, name: string) => String(context[name]));
}

function partsAt(artifact: Json, at = ''): (Json | undefined)[] {
  const steps = at
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const into = (value: Json | undefined, step: string): (Json | undefined)[] => {
    if (step === '*') return Array.isArray(value) ? value : [undefined];
    return [
      typeof value === 'object' && value !== null && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined,
    ];
  };
  return steps.reduce<(Json | undefined)[]>((parts, step) => parts.flatMap((part) => into(part, step)), [artifact]);
}
