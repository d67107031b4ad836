import type { Endpoint, Wire } from '../../recorder/types.js';
import { digestJson } from '../base/digest.js';
import type { JsonObject } from '../base/json.js';
import type { Seed } from '../base/random.js';
import { checkCount, checkOptionNames, checkUsage, LONGEST_TIMER_MS, millisecondsOf } from '../base/usage.js';
import { toleranceOf } from '../gate/tolerance.js';
import type { AnswerKind } from '../sources/dataset/answers/kind.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import { DEFAULT_TIMEOUT_MS } from '../verifiers/call.js';
import { VERIFIER_KINDS, VERIFIER_OPTIONS, type VerifierOption, verifierNamed } from '../verifiers/kinds.js';
import type { Grader, Verifier } from '../verifiers/types.js';
import type { AuditPlan, SourceName, Tolerance } from './types.js';

const MAX_CONCURRENCY = 256;
const MAX_REPEATS = 1000;

/** What to audit and how. Each key is a flag of `mustfail audit`, and the whole can be written as JSON. */
export interface AuditRequest extends Partial<Record<VerifierOption, string>> {
  verdict?: string;
  /** Each as `name: value`. */
  header?: string[];
  spec?: string;
  schema?: string;
  good?: string[];
  cases?: string;
  /** As `artifact=reply,expect=label`. */
  columns?: string;
  /** As `pass=accepted,fail=rejected`. */
  labels?: string;
  /** The interpreter of a Python verifier. */
  python?: string;
  /** The least score that is a pass. */
  passAt?: number;
  /** JSON Lines, JSON, CSV or Parquet. */
  dataset?: string;
  /** The data set's column of right answers, with dots for a nested one. */
  gold?: string;
  /** The type of the answers. It is inferred by default. */
  answer?: string;
  /** A completion with `{{answer}}` in it. It is inferred by default. */
  template?: string;
  /** What the parameters of a Python grader get, each as `name=source`. */
  bind?: string[];
  /** Modules that export further kinds of answer. */
  answers?: string[];
  /** The most rows of the data set to try. */
  rows?: number;
  model?: string;
  baseUrl?: string;
  /** The wire format of a judge's calls. */
  wire?: Wire;
  /** Fields of every model request, such as `{ temperature: 0 }`. */
  param?: JsonObject;
  /** The folder of an earlier audit, whose model calls answer this one's. */
  replay?: string;
  maxFalsePass?: number;
  maxFalseFail?: number;
  /** 1 by default. */
  seed?: Seed;
  /** How many times each control is run. */
  repeats?: number;
  /** In seconds, for each call. */
  timeout?: number;
  /** The most calls of the verifier, those that shrink included. */
  maxCalls?: number;
  /** Calls at a time. */
  concurrency?: number;
  /** The id of one control to replay. */
  control?: string;
  /** Makes a warning a finding, and an untested clause inconclusive. */
  strict?: boolean;
  /** A file of accepted findings, which then do not fail the audit. */
  baseline?: string;
  /** Accepts the findings of this run in `baseline`, and removes those that are gone. */
  updateBaseline?: boolean;
  /** The audit's name in the baseline. By default the id of its spec. */
  name?: string;
  /** Of the files that are not Unicode. */
  encoding?: string;
  /** A folder in which to keep the evidence and the controls. An unfinished audit in it is resumed. */
  out?: string;
}

/** A request from code, which may also hold what JSON cannot. */
export interface AuditInput<A = Artifact, C = Context> extends Omit<AuditRequest, 'spec' | 'verifier' | 'answers'> {
  spec?: Spec | string;
  verifier?: Grader<A, C> | string;
  answers?: (AnswerKind | string)[];
  /** In place of `maxFalsePass` and `maxFalseFail`. */
  tolerate?: Partial<Tolerance>;
  /** In place of `timeout`. */
  timeoutMs?: number;
  /** Gives the model's address and keys if they are needed, in place of `baseUrl` and the environment. */
  endpoint?(): Endpoint;
  /** Stops the audit, which then reports what it has. */
  signal?: AbortSignal;
  /** `kept` counts the steps that a resumed audit did not take again. */
  onProgress?(progress: { done: number; total: number; kept: number }): void;
}

/** The usual audit from code: a function against a spec. */
export interface AuditOptions<A = Artifact, C = Context> extends AuditInput<A, C> {
  spec: Spec;
  verifier: Verifier<A, C>;
}

export type AnyInput = AuditInput<unknown, unknown>;
type Option = keyof AnyInput;

const NAMING_VERIFIER = Object.keys(VERIFIER_OPTIONS) as Option[];
const NAMING_SOURCE: Option[] = ['spec', 'schema', 'cases', 'dataset'];

/** The options of which a request has one for its verifier, and one for what that should check. */
export const NAMING: string[] = [...NAMING_VERIFIER, ...NAMING_SOURCE];

/** Every other option, with the options of which it needs one. The table of kinds says which verifier takes what. */
const NEEDS: Record<Exclude<Option, VerifierOption>, Option[]> = {
  verdict: [],
  header: [],
  spec: [],
  schema: ['good'],
  good: ['schema'],
  cases: [],
  columns: ['cases'],
  labels: ['cases'],
  python: [],
  passAt: ['spec', 'schema', 'cases'],
  dataset: ['gold'],
  gold: ['dataset'],
  answer: ['dataset'],
  template: ['dataset'],
  bind: ['dataset'],
  answers: ['dataset'],
  rows: ['dataset'],
  model: ['judge', 'baseUrl', 'replay'],
  baseUrl: [],
  wire: ['judge'],
  param: ['judge', 'baseUrl', 'replay'],
  replay: [],
  maxFalsePass: [],
  maxFalseFail: [],
  seed: [],
  repeats: ['spec', 'schema', 'cases'],
  timeout: [],
  maxCalls: [],
  concurrency: [],
  control: [],
  strict: [],
  baseline: [],
  updateBaseline: ['baseline'],
  name: [],
  encoding: [],
  out: [],
  tolerate: [],
  timeoutMs: [],
  endpoint: [],
  signal: [],
  onProgress: [],
};

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Refuses options that do not go together. `spell` gives an option's name as the user wrote it. */
export function checkRequest(input: AnyInput, spell = (option: string): string => `"${option}"`): void {
  checkOptionNames('audit option', input, [...NAMING_VERIFIER, ...(Object.keys(NEEDS) as Option[])]);
  const given = (option: string): boolean => isGiven(input, option);
  const either = (options: string[]): string =>
    new Intl.ListFormat('en-GB', { type: 'disjunction' }).format([...new Set(options)].map(spell));
  const needOne = (what: string, options: Option[]): void => {
    const { length } = options.filter(given);
    checkUsage(length === 1, `Name ${what} with ${length ? 'only ' : ''}one of ${either(options)}.`);
  };
  needOne('the verifier', NAMING_VERIFIER);
  needOne('what it should check', NAMING_SOURCE);
  const kind = verifierNamed(input)?.kind;
  checkUsage(kind || typeof input.verifier === 'function', 'Give the verifier as a function, or name it in a text.');
  for (const [option, needed] of Object.entries(NEEDS).filter(([option]) => given(option))) {
    checkUsage(needed.length === 0 || needed.some(given), `${spell(option)} needs ${either(needed)}.`);
    const takers = Object.values(VERIFIER_KINDS).filter(({ takes }) => takes.includes(option));
    const needs = option === 'python' ? 'a verifier in a .py file' : either(takers.map((taker) => taker.option));
    const mend = kind ? `needs ${needs}` : 'does not apply to a function';
    checkUsage(takers.length === 0 || kind?.takes.includes(option), `${spell(option)} ${mend}.`);
  }
  checkUsage(!given('updateBaseline') || !given('control'), `One ${spell('control')} cannot update a baseline.`);
  checkCount('timeoutMs', timeoutOf(input), LONGEST_TIMER_MS);
  checkCount('concurrency', input.concurrency ?? 1, MAX_CONCURRENCY);
}

function isGiven(input: object, option: string): boolean {
  return ![undefined, null, false].includes(Reflect.get(input, option));
}

/** Adds to a request those of `shared` that apply to it, so that audits of several kinds can have the same defaults. */
export function withShared(request: AuditRequest, shared: AuditRequest): AuditRequest {
  const taken = [NAMING_VERIFIER, NAMING_SOURCE]
    .filter((group) => group.some((option) => isGiven(request, option)))
    .flat();
  const open = (Object.keys(shared) as Option[]).filter((option) => !Object.hasOwn(request, option));
  const merged: Record<string, unknown> = { ...shared, ...request };
  for (const option of open) if (taken.includes(option)) delete merged[option];
  const kind = verifierNamed(merged)?.kind;
  const ofSomeKinds = Object.values(VERIFIER_KINDS).flatMap(({ takes }) => takes);
  for (const option of open) if (ofSomeKinds.includes(option) && !kind?.takes.includes(option)) delete merged[option];
  for (const option of open) {
    const needed: Option[] = Reflect.get(NEEDS, option) ?? [];
    const lacks = needed.length > 0 && !needed.some((other) => isGiven(merged, other));
    if (lacks && !NAMING.includes(option) && option !== 'updateBaseline') delete merged[option];
  }
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null));
}

export function sourceNamed(input: AnyInput): SourceName {
  return isGiven(input, 'dataset') ? 'dataset' : 'spec';
}

export function timeoutOf({ timeoutMs, timeout }: AnyInput): number {
  return timeoutMs ?? millisecondsOf(timeout) ?? DEFAULT_TIMEOUT_MS;
}

/** All of a request that bears on the result, with its defaults filled in. */
export function planOf(input: AnyInput): AuditPlan {
  const {
    seed = 1,
    repeats = 1,
    maxCalls = null,
    control = null,
    verdict,
    model,
    baseUrl,
    wire,
    param,
    passAt,
  } = input;
  const tolerate = toleranceOf(input.tolerate, { falsePass: input.maxFalsePass, falseFail: input.maxFalseFail });
  checkCount('repeats', repeats, MAX_REPEATS);
  if (maxCalls !== null) checkCount('maxCalls', maxCalls);
  const named = verifierNamed(input);
  const verifier = named
    ? digestJson({ [named.kind.option]: named.target, verdict, model, baseUrl, wire, param, passAt })
    : null;
  return { seed, repeats, maxCalls, tolerate, control, verifier };
}
