import { MustfailError } from '../base/error.js';
import { isObject } from '../base/json.js';
import { version } from '../base/package.js';
import { withEncoding } from '../base/text-file.js';
import { untilAborted } from '../base/until-aborted.js';
import { SOURCES, type SourceName } from '../sources/index.js';
import type { Artifact, Context } from '../spec/types.js';
import { COUNTED_SEED, extentOf, isCountable, kindsBeyond, wrongByKind } from './baseline.js';
import { type Callers, openCallers } from './callers.js';
import { canBeAccepted, type Derivation, measuredAll, startDerivation } from './derive.js';
import { EVIDENCE_FORMAT, type EvidenceLog, type InSuite, openEvidence } from './evidence.js';
import { fingerprintOf } from './fingerprint.js';
import { type AnyInput, type AuditInput, checkRequest, planOf, sourceNamed } from './request.js';
import type { Caller, Prepared, Session } from './source.js';
import type { Accepted, AuditEnd, AuditReport, Finding, Header, Stopped } from './types.js';

/** Finds what a verifier fails to enforce. A finding is in the report; only bad input or a dead endpoint throws. */
export async function audit<A = Artifact, C = Context>(options: AuditInput<A, C>): Promise<AuditReport> {
  return auditIn(options as AnyInput);
}

/** The same, alone or as one part of a suite. */
export async function auditIn(input: AnyInput, suite?: InSuite): Promise<AuditReport> {
  checkRequest(input);
  return withEncoding(input.encoding, async () => {
    const name = await sourceNamed(input);
    const source = await SOURCES[name].load();
    return runAudit(input, name, await source.prepare(input, planOf(input)), suite);
  });
}

/** The audit of controls that have been drawn already. */
export async function runAudit(
  input: AnyInput,
  source: SourceName,
  prepared: Prepared<object, unknown, object>,
  suite?: InSuite,
): Promise<AuditReport> {
  // A damaged baseline is refused before any call is paid for.
  if (input.baseline !== undefined) (await baselineFile()).readBaseline(input.baseline, input.updateBaseline);
  const fingerprint = fingerprintOf(input);
  const callers = await (prepared.openCallers?.() ?? openCallers(input, prepared));
  let log: EvidenceLog | undefined;
  try {
    const plan = { ...planOf(input), ...prepared.plan };
    const header: Header = {
      format: EVIDENCE_FORMAT,
      mustfail: version,
      source,
      plan,
      fingerprint,
      drawn: prepared.drawn,
    };
    log = input.out === undefined ? undefined : openEvidence(input.out, header, suite);
    const derivation = await startDerivation(header);
    const stopped = await takeSteps(prepared, sessionOf(callers, log, derivation, input));
    const judge = derivation.finish(stopped);
    const terms = await termsOf(input, judge, stopped, () => auditOnCountedSeed(input, header, callers));
    const report = judge(terms);
    log?.finish({ stopped, ...terms }, report, derivation.fold.files?.() ?? []);
    return report;
  } finally {
    log?.release();
    await callers.close();
  }
}

function takeSteps(prepared: Prepared<object, unknown, object>, session: Session<object>): Promise<Stopped> {
  return prepared.run(session).catch((thrown): Stopped => {
    if (thrown instanceof Interruption) return 'interrupted';
    throw thrown;
  });
}

/** Reads this audit's part of the baseline, after bringing it up to date if that was asked for. */
async function termsOf(
  input: AnyInput,
  judge: ReturnType<Derivation['finish']>,
  stopped: Stopped,
  onCountedSeed: () => Promise<AuditReport>,
): Promise<Omit<AuditEnd, 'stopped'>> {
  const { baseline: file, updateBaseline: update } = input;
  const strict = Boolean(input.strict);
  if (file === undefined) return { strict };
  const { readBaseline, updateBaseline } = await baselineFile();
  const report = judge({ strict });
  const name = input.name ?? report.spec.id;
  const entries = (): Accepted[] => readBaseline(file, update).get(name) ?? [];
  const found = [...report.findings, ...report.notes].filter(canBeAccepted);
  const countable = input.cases === undefined ? found.filter((one) => isCountable(one, report)) : [];

  const hasCounts = entries().some(({ id, wrong }) => isObject(wrong) && found.some((one) => one.id === id));
  const needsCounts = (update && countable.length > 0) || hasCounts;
  const mayAskMore = !stopped && report.model === null && (input.maxCalls ?? input.control) === undefined;
  let counted: AuditReport | undefined;
  if (String(report.seed) === String(COUNTED_SEED)) counted = report;
  else if (needsCounts && mayAskMore) counted = await onCountedSeed();
  const countedAs = (id: string): Finding | undefined => counted?.findings.find((one) => one.id === id);

  if (update && !stopped) {
    const withCounts = found.map((one) => {
      if (!countable.includes(one)) return { ...one, wrong: null };
      if (!counted || !measuredAll(counted)) return one;
      const there = countedAs(one.id);
      return { ...(there ?? one), wrong: there && extentOf(there).blind ? null : wrongByKind(there) };
    });
    updateBaseline(file, name, withCounts, judge({ strict, accepted: entries() }).gone);
  }
  const accepted = entries().map((entry): Accepted => {
    if (!counted || !isObject(entry.wrong)) return entry;
    const beyond = kindsBeyond(entry.wrong, countedAs(entry.id));
    if (beyond.length > 0) return { ...entry, beyond };
    // The counts show that the fault has not grown, so a clause that looks blind on another seed does so by chance.
    return counted === report ? entry : { ...entry, blind: true };
  });
  return { strict, accepted };
}

/** The same audit on the seed by which a baseline counts wrong verdicts. Its calls are not kept as evidence. */
async function auditOnCountedSeed(input: AnyInput, header: Header, callers: Callers): Promise<AuditReport> {
  const again = { ...input, seed: COUNTED_SEED, onProgress: undefined };
  const prepared = await (await SOURCES[header.source].load()).prepare(again, planOf(again));
  const derivation = await startDerivation({
    ...header,
    plan: { ...planOf(again), ...prepared.plan },
    drawn: prepared.drawn,
  });
  const stopped = await takeSteps(prepared, sessionOf(callers, undefined, derivation, again));
  if (stopped) {
    const message = `The audit on seed ${COUNTED_SEED}, by which the baseline counts, did not finish. Run it again.`;
    throw new MustfailError(stopped === 'interrupted' ? stopped : 'environment', message);
  }
  return derivation.finish(stopped)({ strict: input.strict });
}

/** Loaded on need: every grid imports this library, and would otherwise load the YAML parser at each start. */
function baselineFile(): Promise<typeof import('./baseline-file.js')> {
  return import('./baseline-file.js');
}

class Interruption extends Error {}

function sessionOf(
  { callers, observed }: Callers,
  log: EvidenceLog | undefined,
  derivation: Derivation,
  { signal, onProgress }: AnyInput,
): Session<object> {
  let [numbered, kept, taken] = [0, 0, 0];

  async function steps<Item>(
    items: readonly Item[],
    take: (item: Item, caller: Caller) => Promise<object>,
    total?: number,
  ): Promise<object[]> {
    const first = numbered;
    numbered += items.length;
    const lines = items.map((_, index) => log?.stored(first + index));
    const open = [...items.keys()].filter((index) => lines[index] === undefined);
    kept += items.length - open.length;
    const tell = (): void => (total === undefined ? undefined : onProgress?.({ done: kept + taken, total, kept }));
    if (open.length < items.length) tell();
    let [next, failed] = [0, false];
    const drain = async (caller: Caller): Promise<void> => {
      try {
        while (next < open.length && !failed) {
          const index = open[next++] as number;
          const line = await unlessAborted(() => take(items[index] as Item, caller), signal);
          log?.append(first + index, line);
          lines[index] = line;
          taken += 1;
          tell();
        }
      } catch (thrown) {
        failed = true;
        throw thrown;
      }
    };
    // After one caller fails the others end their steps, which have been paid for and are kept.
    const ends = await Promise.allSettled(callers.map(drain));
    for (const [index, line] of lines.entries()) if (line) derivation.add(first + index, line);
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    return lines as object[];
  }

  return { observed, steps };
}

/** A step that an interruption cut short says nothing about the verifier, so it is left out. */
async function unlessAborted<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const done = signal?.aborted ? undefined : await untilAborted(work(), signal);
  if (done === undefined) throw new Interruption();
  return done;
}
