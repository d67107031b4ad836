import { version } from '../base/package.js';
import { withEncoding } from '../base/text-file.js';
import type { Artifact, Context } from '../spec/types.js';
import { type Callers, openCallers } from './callers.js';
import { canBeAccepted, type Derivation, SOURCES, startDerivation } from './derive.js';
import { type EvidenceLog, type InSuite, openEvidence } from './evidence.js';
import { type AnyInput, type AuditInput, checkRequest, planOf, sourceNamed } from './request.js';
import type { Caller, Prepared, Session } from './source.js';
import type { AuditEnd, AuditReport, Header, Stopped } from './types.js';

/** Finds what a verifier fails to enforce. A finding is in the report; only bad input or a dead endpoint throws. */
export function audit<A = Artifact, C = Context>(options: AuditInput<A, C>): Promise<AuditReport> {
  return auditIn(options as AnyInput);
}

/** The same, alone or as one part of a suite. */
export async function auditIn(input: AnyInput, suite?: InSuite): Promise<AuditReport> {
  checkRequest(input);
  const source = await SOURCES[sourceNamed(input)]();
  return withEncoding(input.encoding, async () => runAudit(input, await source.prepare(input, planOf(input)), suite));
}

/** The audit of controls that have been drawn already. */
export async function runAudit(
  input: AnyInput,
  prepared: Prepared<object, unknown, object>,
  suite?: InSuite,
): Promise<AuditReport> {
  // A damaged baseline is refused before any call is paid for.
  if (input.baseline !== undefined) (await baselineFile()).readBaseline(input.baseline, input.updateBaseline);
  const callers = await openCallers(input, prepared.contextNames);
  let log: EvidenceLog | undefined;
  try {
    const [source, plan] = [sourceNamed(input), { ...planOf(input), ...prepared.plan }];
    const { fingerprint } = callers;
    const header: Header = { format: 2, mustfail: version, source, plan, fingerprint, drawn: prepared.drawn };
    log = input.out === undefined ? undefined : openEvidence(input.out, header, suite);
    const derivation = await startDerivation(header);
    const stopped = await prepared.run(sessionOf(callers, log, derivation, input)).catch((thrown): Stopped => {
      if (thrown instanceof Interruption) return 'interrupted';
      throw thrown;
    });
    const judge = derivation.finish(stopped);
    const terms = await termsOf(input, judge, stopped);
    const report = judge(terms);
    log?.finish({ stopped, ...terms }, report, derivation.fold.files?.() ?? []);
    return report;
  } finally {
    log?.release();
    await callers.close();
  }
}

/** Reads this audit's part of the baseline, after bringing it up to date if that was asked for. */
async function termsOf(
  input: AnyInput,
  judge: ReturnType<Derivation['finish']>,
  stopped: Stopped,
): Promise<Omit<AuditEnd, 'stopped'>> {
  const { baseline: file, updateBaseline: update } = input;
  const strict = Boolean(input.strict);
  if (file === undefined) return { strict };
  const { readBaseline, updateBaseline } = await baselineFile();
  const { spec, findings, notes } = judge({ strict });
  const name = input.name ?? spec.id;
  const terms = (): Omit<AuditEnd, 'stopped'> => ({ strict, accepted: readBaseline(file, update).get(name) ?? [] });
  if (update && !stopped)
    updateBaseline(file, name, [...findings, ...notes].filter(canBeAccepted), judge(terms()).gone);
  return terms();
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
function unlessAborted<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work();
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Interruption());
    if (signal.aborted) return giveUp();
    signal.addEventListener('abort', giveUp);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', giveUp));
  });
}
