import { plannedRuns } from '../../ledger/plan.js';
import type { Plan, Trace } from '../../ledger/types.js';
import type { Exchange } from '../../recorder/types.js';
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { checkUsage } from '../base/usage.js';
import { listed } from '../report/text.js';
import { type Attempt, type AttemptOrder, type Bench, makeAttempt } from './attempt.js';
import type { Catalogue } from './catalogue.js';

export function checkRecordedCells(names: readonly string[], { cells }: Catalogue): void {
  const lacking = names.filter((name) => !cells.has(name));
  if (lacking.length === 0) return;
  throw new MustfailError(
    'environment',
    `A replay needs the code of ${listed(lacking)}, which is not under cells/ here. Replay from the project that recorded it.`,
  );
}

/** Refuses a plan that asks for runs which the recording lacks, or for which other requests must be expected. */
export function checkReplayable(plan: Plan, recorded: Plan): void {
  const lacking = (what: string, wanted: (string | number)[], held: (string | number)[]): void => {
    const known = new Set(held);
    const missing = wanted.find((item) => !known.has(item));
    if (missing === undefined) return;
    throw new MustfailError(
      'usage',
      `The recording has no ${what} ${missing}. It has ${held.slice(0, 30).join(', ')}.`,
    );
  };
  const names = (items: { name: string }[]): string[] => items.map(({ name }) => name);
  lacking('cell', names(plan.cells), names(recorded.cells));
  lacking('framework', names(plan.frameworks), names(recorded.frameworks));
  lacking('seed', plan.seeds, recorded.seeds);
  if (recorded.shard) {
    const held = new Set(plannedRuns(recorded).map(canonicalJson));
    checkUsage(
      plannedRuns(plan).every((run) => held.has(canonicalJson(run))),
      'The recording is one shard, and lacks some of these runs. Replay it whole, or merge the shards first.',
    );
  }

  for (const { name, versions } of plan.frameworks) {
    const then = recorded.frameworks.find((framework) => framework.name === name)?.versions ?? {};
    if (canonicalJson(then) === canonicalJson(versions)) continue;
    throw new MustfailError(
      'environment',
      `${name} was recorded with ${pinned(then)}, but ${pinned(versions)} is installed. Install the recorded versions to replay it.`,
    );
  }
}

function pinned(versions: Record<string, string>): string {
  return Object.entries(versions)
    .map(([name, version]) => `${name}@${version}`)
    .join(' ');
}

/** Makes an attempt again, with its recorded exchanges in place of the model. */
export async function replayAttempt(
  bench: Bench,
  order: Omit<AttemptOrder, 'upstream'>,
  recorded: Trace,
): Promise<Attempt> {
  const replay = recorded.events.flatMap(({ type, ...exchange }) =>
    type === 'exchange' ? [exchange as Exchange] : [],
  );
  if (!endedFromOutside(recorded)) return makeAttempt(bench, { ...order, upstream: { replay } });

  // A time-out or a killed worker is not in the exchanges, so the attempt is stopped where they run out.
  const spent = new AbortController();
  const stop = (): void => spent.abort();
  let left = replay.length;
  if (left === 0) stop();
  order.signal.addEventListener('abort', stop);
  const onExchange = (): void => {
    left -= 1;
    if (left === 0 && replay.at(-1)?.failure?.kind === 'abandoned') stop();
  };
  const { trace, fatal } = await makeAttempt(bench, {
    ...order,
    signal: spent.signal,
    upstream: { replay, onExchange },
  });
  order.signal.removeEventListener('abort', stop);
  if (left > 0) return { trace, fatal };
  return { trace: { ...trace, end: { ...recorded.end, durationMs: trace.end.durationMs } } };
}

function endedFromOutside({ end }: Trace): boolean {
  return end.ending === 'timeout' || end.infrastructure === true;
}
