import type { Exchange, Fault } from '../../recorder/types.js';
import type { Seed } from '../base/random.js';
import type { Interval } from '../base/wilson.js';
import type { Control } from '../controls/types.js';
import type { Artifact, Context, SpecData } from '../spec/types.js';
import type { Verdict, VerifierResult } from '../verifiers/types.js';

/** The shares of wrong verdicts, from 0 to 1, that are no finding. */
export interface Tolerance {
  falsePass: number;
  falseFail: number;
}

/** What was asked for. Another plan never overwrites the evidence of this one. */
export interface AuditPlan {
  spec: SpecData;
  seed: Seed;
  repeats: number;
  maxCalls: number | null;
  tolerate: Tolerance;
  /** The id of the one control to replay. */
  control: string | null;
  /** The digest of how the verifier was named, since the name may hold a key or a path. `null` for a function. */
  verifier: string | null;
}

export interface AuditControl extends Control {
  id: string;
  /** The index in `bases` of the known-good artifact that it was made from. */
  base: number;
}

/** Why a call was made: to test, to see a wrong verdict again, to try a smaller form, or during a fault. */
export type Purpose =
  { purpose: 'control' | 'again' } | { purpose: 'shrink'; smaller: Control } | { purpose: 'fault'; fault: Fault };

export type AuditCall = Purpose & {
  /** The index in `controls`. */
  control: number;
  result: VerifierResult;
  /** `null` if model calls were not observed. */
  exchanges: Exchange[] | null;
};

/** What happened, with no conclusion in it. */
export interface AuditEvidence {
  format: 1;
  /** The release that recorded it. */
  mustfail: string;
  plan: AuditPlan;
  bases: string[];
  controls: AuditControl[];
  calls: AuditCall[];
  stopped: 'no-verdict' | 'interrupted' | null;
}

export interface Counterexample {
  /** The id of the control that it is, or was shrunk from. */
  control: string;
  artifact: Artifact;
  context: Context;
  /** The known-good artifact that it was made from. */
  good: Artifact;
  expect: 'pass' | 'fail';
  verdict: Verdict;
  /** The verifier's own words. */
  reason?: string;
}

export type ClauseStatus = 'enforced' | 'partial' | 'blind' | 'not-isolated' | 'error';

export interface ClauseReport {
  id: string;
  status: ClauseStatus;
  /** Its verdicts rest on the user's labels, and are not proved. */
  declared: boolean;
  /** The calls on controls that aim at it. */
  calls: number;
  wrong: number;
  /** Why it is `error` or `not-isolated`. */
  reason?: string;
  counterexample?: Counterexample;
}

export interface Finding {
  kind: 'false-pass' | 'false-fail' | 'no-model-call' | 'prompt-lacks-artifact' | 'injected-fault';
  clause: string | null;
  summary: string;
  /** The likely fault, in plain words. */
  fault: string;
  counterexample?: Counterexample;
}

export interface Rate {
  wrong: number;
  errors: number;
  calls: number;
  interval: Interval;
  tolerated: number;
}

export interface AuditReport {
  format: 1;
  /** The version of the rules by which this was derived from the evidence. */
  derivation: number;
  /** The digest of that evidence. */
  evidence: string;
  result: 'pass' | 'fail' | 'inconclusive';
  seed: Seed;
  spec: { id: string; version: number | string; digest: string };
  /** The id of the one control that was replayed. Such a report says nothing of the other controls. */
  replayed: string | null;
  clauses: ClauseReport[];
  /** The ids of the clauses on which no result was reached. */
  untested: string[];
  findings: Finding[];
  /** Why the audit could not measure all that it set out to. */
  unmeasured: string[];
  warnings: string[];
  rates: { falsePass: Rate; falseFail: Rate };
  repeats: number;
  controls: { drawn: number; run: number };
  calls: number;
  /** The length in characters of the longest artifact that got a verdict. */
  longest: number;
  /** `null` if model calls were not observed. */
  model: { calls: number; faultsInjected: Fault[] } | null;
}
