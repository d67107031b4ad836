import { growthOf } from './extent.js';
import type { Finding, Report, Result } from './finding.js';

export interface Changes<One extends Finding = Finding> {
  /** Only a new finding fails. */
  result: Result;
  /** Only in the later report, or going further there. */
  added: One[];
  gone: One[];
  /** Only in the earlier report, where the later did not measure enough to say that they are gone. */
  unseen: One[];
  kept: One[];
  warnings: { added: One[]; gone: One[] };
}

interface Comparison<One> {
  /** Whether the later run would have found this of the earlier's again. */
  lookedFor(earlier: One): boolean;
  sameTrials?: boolean;
}

/** Matches findings by id. A baseline or `--strict` changes how a fault is judged, and not whether it is there. */
export function diffReports<One extends Finding>(
  before: Report<One> | undefined,
  after: Report<One>,
  { lookedFor, sameTrials }: Comparison<One>,
): Changes<One> {
  const faultsOf = (report?: Report<One>): One[] =>
    [...(report?.findings ?? []), ...(report?.accepted ?? [])].filter(({ kind }) => kind !== 'untested');
  const warningsOf = (report?: Report<One>): One[] =>
    report?.notes.filter(({ severity }) => severity === 'warning') ?? [];
  const byId = (report?: Report<One>) =>
    new Map([...faultsOf(report), ...warningsOf(report)].map((one) => [one.id, one]));
  const [earlier, later] = [byId(before), byId(after)];

  const [added, kept]: [One[], One[]] = [[], []];
  for (const one of faultsOf(after)) {
    const beyond = growthOf(earlier.get(one.id)?.extent, one.extent, sameTrials);
    (earlier.has(one.id) && beyond.length === 0 ? kept : added).push({ ...one, beyond });
  }
  const missing = faultsOf(before).filter(({ id }) => !later.has(id));
  const unseen = missing.filter((one) => !lookedFor(one));
  const isOpen =
    unseen.length > 0 || after.notes.some((one) => one.severity === 'unmeasured' && one.kind !== 'untested');
  return {
    result: added.length > 0 ? 'fail' : isOpen ? 'inconclusive' : 'pass',
    added,
    gone: missing.filter(lookedFor),
    unseen,
    kept,
    warnings: {
      added: warningsOf(after).filter(({ id }) => !earlier.has(id)),
      gone: warningsOf(before).filter((one) => !later.has(one.id) && lookedFor(one)),
    },
  };
}
