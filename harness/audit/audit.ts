import { MustfailError } from '../base/error.js';
import type { Seed } from '../base/random.js';
import { checkCount, checkOptionNames, LONGEST_TIMER_MS } from '../base/usage.js';
import { isSpec } from '../spec/load.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import type { Verifier } from '../verifiers/types.js';
import type { CallerOptions } from './caller.js';
import { type Drawn, drawAll } from './controls.js';
import { deriveReport } from './derive/report.js';
import { checkFolder, writeFolder } from './folder.js';
import { gatherEvidence } from './gather.js';
import { DEFAULT_TIMEOUT_MS } from './lane.js';
import type { AuditPlan, AuditReport, Tolerance } from './types.js';

const MAX_CONCURRENCY = 256;
const MAX_REPEATS = 1000;
const SETTINGS = ['seed', 'repeats', 'maxCalls', 'tolerate', 'control'] as const;

export interface AuditSettings {
  /** 1 by default. */
  seed?: Seed;
  /** How many times each control is run. */
  repeats?: number;
  /** The most calls of the verifier, those that shrink included. */
  maxCalls?: number;
  tolerate?: Partial<Tolerance>;
  /** The id of one control to replay. */
  control?: string;
}

export interface AuditOptions<A = Artifact, C = Context> extends AuditSettings {
  spec: Spec;
  verifier: Verifier<A, C>;
  /** For each call. */
  timeoutMs?: number;
  /** Calls at a time; 1 by default. */
  concurrency?: number;
  /** A folder in which to keep the evidence and the controls. */
  out?: string;
  /** Stops the audit, which then reports what it has. */
  signal?: AbortSignal;
}

/** Finds which clauses of a spec a verifier enforces. A finding is in the report; only bad input throws. */
export async function audit<A = Artifact, C = Context>(options: AuditOptions<A, C>): Promise<AuditReport> {
  checkOptionNames('audit option', options, [
    ...SETTINGS,
    'spec',
    'verifier',
    'timeoutMs',
    'concurrency',
    'out',
    'signal',
  ]);
  const { spec, timeoutMs = DEFAULT_TIMEOUT_MS, concurrency = 1, out, signal } = options;
  if (!isSpec(spec)) throw new MustfailError('usage', 'audit needs a spec from defineSpec or await loadSpec.');
  if (typeof options.verifier !== 'function') throw new MustfailError('usage', 'audit needs a verifier function.');
  checkCount('timeoutMs', timeoutMs, LONGEST_TIMER_MS);
  const plan = planOf(spec, options, null);
  const lanes = lanesOf(concurrency, () => ({ verifier: options.verifier as Verifier }));
  return runAudit(plan, drawAll, { spec, lanes, timeoutMs, out, signal });
}

export function planOf(spec: Spec, settings: AuditSettings, verifier: string | null): AuditPlan {
  const { seed = 1, repeats = 1, maxCalls = null, control = null } = settings;
  const { falsePass = 0, falseFail = 0 } = settings.tolerate ?? {};
  checkCount('repeats', repeats, MAX_REPEATS);
  if (maxCalls !== null) checkCount('maxCalls', maxCalls);
  if (![falsePass, falseFail].every((share) => share >= 0 && share < 1)) {
    throw new MustfailError('usage', 'A tolerated rate must be a share from 0 up to, but not including, 1.');
  }
  return { spec: spec.data, seed, repeats, maxCalls, tolerate: { falsePass, falseFail }, control, verifier };
}

export function lanesOf<T>(concurrency: number, create: () => T): [T, ...T[]] {
  checkCount('concurrency', concurrency, MAX_CONCURRENCY);
  return [create(), ...Array.from({ length: concurrency - 1 }, create)];
}

export async function runAudit(
  plan: AuditPlan,
  draw: (spec: Spec, seed: Seed) => Drawn,
  options: CallerOptions & { out?: string },
): Promise<AuditReport> {
  if (options.out !== undefined) checkFolder(options.out, plan);
  const evidence = await gatherEvidence(plan, draw(options.spec, plan.seed), options);
  const report = deriveReport(evidence);
  if (options.out !== undefined) writeFolder(options.out, evidence, report);
  return report;
}
