import { setImmediate } from 'node:timers/promises';
import { MustfailError } from '../base/error.js';
import { version } from '../base/package.js';
import { counted } from '../base/printable.js';
import type { Seed } from '../base/random.js';
import { withEncoding } from '../base/text-file.js';
import { untilAborted } from '../base/until-aborted.js';
import { dependsOnSeed, growthOf } from '../findings/extent.js';
import { everythingIn } from '../findings/finding.js';
import { type Accepted, canBeAccepted, type Terms } from '../findings/judge.js';
import { SOURCES, type SourceName } from '../sources/index.js';
import type { Artifact, Context } from '../spec/types.js';
import { oldRequest, oldSession } from './against/old-version.js';
import { type Callers, openCallers } from './callers.js';
import { type Derivation, repeatsTrials, startDerivation } from './derive.js';
import { EVIDENCE_FORMAT, type EvidenceLog, openEvidence } from './evidence.js';
import { type AnyInput, type AuditInput, checkRequest, DEFAULT_SEED, planOf, sourceNamed } from './request.js';
import type { Caller, Prepared, Session } from './source.js';
import type { AuditReport, Header, Stopped } from './types.js';
import { fingerprintOfVerifier } from './verifier-code.js';

/** Finds what a verifier fails to enforce. A finding is in the report; only bad input or a dead endpoint throws. */
export async function audit<A = Artifact, C = Context>(options: AuditInput<A, C>): Promise<AuditReport> {
  return auditIn(options as AnyInput);
}

/** The same, alone or as one part of a suite. */
export async function auditIn(input: AnyInput, inSuite = false): Promise<AuditReport> {
  checkRequest(input);
  return withEncoding(input.encoding, async () => {
    const name = await sourceNamed(input);
    const source = await SOURCES[name].load();
    return runAudit(input, name, await source.prepare(input, planOf(input)), inSuite);
  });
}

/** The audit of controls that have been drawn already. */
export async function runAudit(
  input: AnyInput,
  source: SourceName,
  prepared: Prepared<object, unknown, object>,
  inSuite = false,
): Promise<AuditReport> {
  // A damaged baseline is refused before any call is paid for.
  if (input.baseline !== undefined) (await baselineFile()).readBaseline(input.baseline, input.updateBaseline);
  const old = await oldVersionOf(input, source);
  const prints = [input, ...(old ? [old.input] : [])].map((one) => input.out && fingerprintOfVerifier(one, input.out));
  const fingerprint = prints.every(Boolean) ? prints.join(' ') : undefined;
  const callers = await (prepared.openCallers?.() ?? openCallers(input, prepared));
  let log: EvidenceLog | undefined;
  let oldCallers: Callers | undefined;
  try {
    oldCallers = old && (await (old.prepared.openCallers?.() ?? openCallers(old.input, old.prepared)));
    const plan = { ...planOf(input), ...prepared.plan };
    const header: Header = {
      format: EVIDENCE_FORMAT,
      mustfail: version,
      source,
      plan,
      drawn: prepared.drawn,
      ...(old && { against: { plan: { ...planOf(old.input), ...old.prepared.plan }, drawn: old.prepared.drawn } }),
    };
    log = input.out === undefined ? undefined : openEvidence(input.out, header, { fingerprint, inSuite });
    const derivation = await startDerivation(header);
    if (prepared.mostCalls && plan.control === null)
      input.onNote?.(`This audit makes at most ${counted(prepared.mostCalls, 'call')}.`);
    const sessionOf = sessions(log, derivation, input);
    let stopped = await takeSteps(prepared, sessionOf(callers));
    if (old && oldCallers && stopped !== 'interrupted') {
      const template = (await SOURCES[source].load()).compared.template?.(derivation.fold);
      if ((await takeSteps(old.prepared, oldSession(sessionOf(oldCallers), template))) === 'interrupted')
        stopped = 'interrupted';
    }
    const judge = derivation.finish(stopped);
    const terms = await termsOf(input, judge, stopped, (seed) => auditAgain(input, seed, header, callers));
    const report = judge(terms);
    log?.finish({ stopped, ...terms }, report, derivation.fold.files?.() ?? []);
    return report;
  } finally {
    log?.release();
    await Promise.all([callers.close(), oldCallers?.close()]);
  }
}

async function oldVersionOf(request: AnyInput, source: SourceName) {
  if ((request.against ?? null) === null) return undefined;
  const input = oldRequest(request, source);
  return { input, prepared: await (await SOURCES[source].load()).prepare(input, planOf(input)) };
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
  auditOn: (seed: Seed) => Promise<AuditReport>,
): Promise<Terms> {
  const { baseline: file, updateBaseline: update } = input;
  const strict = Boolean(input.strict);
  if (file === undefined) return { strict };
  const { readBaseline, updateBaseline } = await baselineFile();
  const report = judge({ strict });
  const [name, found] = [input.name ?? report.spec.id, everythingIn(report)];
  if (update && !stopped) {
    const { gone } = judge({ strict, accepted: readBaseline(file, true).get(name) });
    const lookedFor = ({ id }: { id: string }): boolean =>
      found.some((one) => one.id === id) ? report.complete : gone.includes(id);
    updateBaseline(file, name, { found, lookedFor, seed: report.seed });
  }

  // Which controls a fault meets depends on the seed. Where calls cost nothing, it is counted again on its entry's seed.
  const plan = planOf(input);
  const mayAskMore = !stopped && report.model === null && (input.maxCalls ?? input.control) === undefined;
  const recounts = new Map<Seed, AuditReport>();
  const accepted: Accepted[] = [];
  for (const entry of readBaseline(file, update).get(name) ?? []) {
    const { id, extent, seed = DEFAULT_SEED } = entry;
    const hasCounts = dependsOnSeed(extent) && found.some((one) => one.id === id && canBeAccepted(one));
    if (mayAskMore && hasCounts && !repeatsTrials(plan, seed) && repeatsTrials({ ...plan, seed }, seed)) {
      const recount = recounts.get(seed) ?? (await auditOn(seed));
      recounts.set(seed, recount);
      const beyond = growthOf(extent, recount.findings.find((one) => one.id === id)?.extent);
      accepted.push({ ...entry, beyond: beyond.map((growth) => `${growth} on seed ${seed}`) });
    } else accepted.push(entry);
  }
  return { strict, accepted };
}

/** The same audit on another seed. Its calls are not kept as evidence. */
async function auditAgain(input: AnyInput, seed: Seed, header: Header, callers: Callers): Promise<AuditReport> {
  const again = { ...input, seed, onProgress: undefined };
  const prepared = await (await SOURCES[header.source].load()).prepare(again, planOf(again));
  const derivation = await startDerivation({
    ...header,
    against: undefined,
    plan: { ...planOf(again), ...prepared.plan },
    drawn: prepared.drawn,
  });
  const stopped = await takeSteps(prepared, sessions(undefined, derivation, again)(callers));
  if (stopped) {
    const message = `The audit on seed ${seed}, by which the baseline counts, did not finish. Run it again.`;
    throw new MustfailError(stopped === 'interrupted' ? stopped : 'environment', message);
  }
  return derivation.finish(stopped)({ strict: input.strict });
}

/** Loaded on need: every grid imports this library, and would otherwise load the YAML parser at each start. */
function baselineFile(): Promise<typeof import('../findings/baseline.js')> {
  return import('../findings/baseline.js');
}

class Interruption extends Error {}

/** Gives a session for each set of callers. Their steps are numbered in one row. */
function sessions(
  log: EvidenceLog | undefined,
  derivation: Derivation,
  { signal, onProgress }: AnyInput,
): (callers: Callers) => Session<object> {
  let [numbered, kept, taken] = [0, 0, 0];

  async function steps<Item>(
    callers: Caller[],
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
    let [next, derived, failed] = [0, 0, false];
    const deriveSoFar = (): void => {
      for (let line = lines[derived]; line; line = lines[++derived]) derivation.add(first + derived, line);
    };
    const drain = async (caller: Caller): Promise<void> => {
      try {
        while (next < open.length && !failed) {
          const index = open[next++] as number;
          // Earlier steps are counted while the verifier works on this one.
          const [line] = await Promise.all([
            unlessAborted(() => take(items[index] as Item, caller), signal),
            setImmediate().then(deriveSoFar),
          ]);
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
    for (const [index, line] of lines.entries()) if (line && index >= derived) derivation.add(first + index, line);
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    return lines as object[];
  }

  return ({ callers, observed }) => ({
    observed,
    restarts: callers.every(({ restart }) => restart),
    steps: (...step) => steps(callers, ...step),
  });
}

/** A step that an interruption cut short says nothing about the verifier, so it is left out. */
async function unlessAborted<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const done = signal?.aborted ? undefined : await untilAborted(work(), signal);
  if (done === undefined) throw new Interruption();
  return done;
}
