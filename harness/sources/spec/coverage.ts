import type { ClauseReport, Tested } from '../../audit/types.js';
import { canonicalJson } from '../../base/digest.js';
import { groupBy } from '../../base/maps.js';
import type { ClausePart } from '../../controls/types.js';
import { bytesOf } from '../../spec/bytes.js';
import type { Context, Spec } from '../../spec/types.js';
import type { AssessedCall } from './verdicts.js';

/** `judged` are the calls that got a verdict. A control on an open matter could only warn, so it tests nothing. */
export function partsTested(
  parts: ClausePart[],
  judged: AssessedCall[],
): { all: Tested; byClause: Map<string, ClauseReport['parts']> } {
  const firm = judged.map(({ control }) => control).filter(({ leeway }) => leeway !== 'open');
  const broken = new Set(
    firm.flatMap(({ clause, parts: own = [] }) => own.map((part) => JSON.stringify([clause, part]))),
  );
  const isTested = ({ clause, part }: ClausePart): boolean => broken.has(JSON.stringify([clause, part]));
  const byClause = [...groupBy(parts, ({ clause }) => clause)].map(([clause, own]) => {
    const untested = own.filter((one) => !isTested(one)).map(({ part }) => part);
    return [clause, { total: own.length, untested }] as const;
  });
  return { all: { tested: parts.filter(isTested).length, total: parts.length }, byClause: new Map(byClause) };
}

export function examplesTested(spec: Spec, judged: AssessedCall[]): Tested {
  const keyOf = (bytes: string, context: Context): string => canonicalJson([bytes, context]);
  const controls = judged.map(({ control }) => control);
  const run = new Set(controls.map(({ bytes, context }) => keyOf(bytes, context)));
  const spoilt = controls.filter(({ expect, leeway }) => expect === 'fail' && leeway !== 'open');
  const bases = new Set(spoilt.map(({ base, context }) => keyOf(base, context)));
  const { examples, clauses } = spec.data;
  const declaredOnly = clauses.every(({ kind }) => kind === 'declared');
  const keys = examples.map(({ artifact, context }) => keyOf(bytesOf(spec, artifact), context));
  return { tested: keys.filter((key) => run.has(key) && (declaredOnly || bases.has(key))).length, total: keys.length };
}
