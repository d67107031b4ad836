import type { Endpoint, Wire } from '../../recorder/types.js';
import { digestJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import type { JsonObject } from '../base/json.js';
import type { Seed } from '../base/random.js';
import {
  checkCount,
  checkKnown,
  checkOptionNames,
  checkUsage,
  flagOf,
  LONGEST_TIMER_MS,
  millisecondsOf,
} from '../base/usage.js';
import { toleranceOf } from '../gate/tolerance.js';
import type { Tolerance } from '../gate/types.js';
import type { AnswerKind } from '../sources/dataset/answers/kind.js';
import { SOURCES, type SourceName, type SourceOptions } from '../sources/index.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import { DEFAULT_TIMEOUT_MS } from '../verifiers/call.js';
import { VERIFIER_KINDS, VERIFIER_OPTIONS, type VerifierOption, verifierNamed } from '../verifiers/kinds.js';
import type { Grader } from '../verifiers/types.js';
import { CHANGE_NAMES } from './judging/changes/index.js';
import type { SourceKind } from './source.js';
import type { AuditPlan } from './types.js';

const MAX_CONCURRENCY = 256;
const MAX_REPEATS = 1000;

/** What to audit and how. Each key is a flag of `mustfail audit`, and the whole can be written as JSON. */
export interface AuditRequest extends SourceOptions, Partial<Record<VerifierOption, string>> {
  /** An old version of the verifier, named as the new one is, which gets the same controls. */
  against?: string;
  verdict?: string;
  /** Each as `name: value`. */
  header?: string[];
  /** The interpreter of a Python verifier. */
  python?: string;
  /** Where mustfail runs code: `bwrap`, `container` or `none`. By default the best that starts. */
  sandbox?: string;
  /** The least score that is a pass. */
  passAt?: number;
  /** Where a judge's answer is in its reply: a pattern, or a JSON pointer. The prompt is then sent as it is. */
  read?: string;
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
export interface AuditInput<A = Artifact, C = Context>
  extends Omit<AuditRequest, 'spec' | 'verifier' | 'against' | 'answers'> {
  spec?: Spec | string;
  verifier?: Grader<A, C> | string;
  against?: Grader<A, C> | string;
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
  /** Told what the audit is waiting for, such as a worker. */
  onNote?(text: string): void;
}

export const DEFAULT_SEED = 1;

export type AnyInput = AuditInput<unknown, unknown>;
type Option = keyof AnyInput;

const KINDS = Object.values(SOURCES);
const NAMING_VERIFIER: string[] = Object.keys(VERIFIER_OPTIONS);
const NAMING_SOURCE = [...new Set(KINDS.map(({ namedBy }) => namedBy))];

/** The options of which a request has one for its verifier, and one for what that should check. */
export const NAMING = [...NAMING_VERIFIER, ...NAMING_SOURCE];

/** The options that no source brings, each with the options of which it needs one. */
const NEEDS: Record<Exclude<Option, VerifierOption | keyof SourceOptions>, Option[]> = {
  against: [],
  verdict: [],
  header: [],
  python: [],
  sandbox: [],
  passAt: [],
  read: ['judge'],
  model: ['judge', 'baseUrl', 'replay'],
  baseUrl: [],
  wire: ['judge'],
  param: ['judge', 'baseUrl', 'replay'],
  replay: [],
  maxFalsePass: [],
  maxFalseFail: [],
  seed: [],
  repeats: [],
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
  onNote: [],
};

const OF_SOURCES = KINDS.flatMap(({ options }) => Object.keys(options));
const OPTIONS = [...NAMING_VERIFIER, ...OF_SOURCES, ...Object.keys(NEEDS)] as Option[];

type Spell = (option: string) => string;

function either(options: string[], spell: Spell): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format([...new Set(options)].map(spell));
}

/** Refuses options that do not go together. `spell` gives an option's name as the user wrote it. */
export function checkRequest(input: AnyInput, spell: Spell = (option) => `"${option}"`, needsVerifier = true): void {
  checkOptionNames('audit option', input, OPTIONS);
  const given = (option: string): boolean => isGiven(input, option);
  const needOne = (what: string, options: string[], count: number): void =>
    checkUsage(count === 1, `Name ${what} with ${count ? 'only ' : ''}one of ${either(options, spell)}.`);
  const sources = sourcesNamed(input);
  if (needsVerifier && !sources.some(({ bringsVerifier }) => bringsVerifier)) {
    needOne('the verifier', NAMING_VERIFIER, NAMING_VERIFIER.filter(given).length);
    const isNamed = verifierNamed(input) || typeof input.verifier === 'function';
    checkUsage(isNamed, 'Give the verifier as a function, or name it in a text.');
  }
  needOne('what it should check', NAMING_SOURCE, new Set(sources.map(({ namedBy }) => namedBy)).size);
  for (const { namedBy, needs = [] } of sources) {
    for (const needed of needs) checkUsage(given(needed), `${spell(namedBy)} needs ${spell(needed)}.`);
  }
  for (const option of OPTIONS.filter(given)) {
    const misfit = misfitOf(input, option, spell);
    checkUsage(misfit === undefined, `${spell(option)} ${misfit}.`);
  }
  checkUsage(!given('updateBaseline') || !given('control'), `One ${spell('control')} cannot update a baseline.`);
  checkCount('timeoutMs', timeoutOf(input), LONGEST_TIMER_MS);
  checkCount('concurrency', input.concurrency ?? 1, MAX_CONCURRENCY);
}

/** Why an option means nothing to this request's source or verifier, if that is so. */
function misfitOf(input: AnyInput, option: string, spell: Spell): string | undefined {
  const needed: string[] = Reflect.get(NEEDS, option) ?? [];
  if (needed.length > 0 && !needed.some((other) => isGiven(input, other))) return `needs ${either(needed, spell)}`;
  const sources = sourcesNamed(input);
  if (sources.some((source) => takes(source, option))) return undefined;
  const verifiers = Object.values(VERIFIER_KINDS).filter((kind) => kind.takes.includes(option));
  const ofVerifier = verifiers.length > 0 || NAMING_VERIFIER.includes(option);
  if (!ofVerifier) {
    const takers = KINDS.filter((source) => takes(source, option)).map(({ namedBy }) => namedBy);
    return takers.length > 0 ? `needs ${either(takers, spell)}` : undefined;
  }
  const bringer = sources.find(({ bringsVerifier }) => bringsVerifier);
  if (bringer) return `does not apply to ${spell(bringer.namedBy)}`;
  const kind = verifierNamed(input)?.kind;
  if (verifiers.length === 0 || kind?.takes.includes(option)) return undefined;
  if (!kind) return 'does not apply to a function';
  const named = verifiers.map((taker) => taker.option);
  return `needs ${option === 'python' ? 'a verifier in a .py file' : either(named, spell)}`;
}

function takes(source: SourceKind, option: string): boolean {
  return Object.hasOwn(source.options, option) || source.takes.includes(option) || source.namedBy === option;
}

/** The sources that the request names. An option that names one source may be a mere input of another. */
function sourcesNamed(input: object): SourceKind[] {
  const named = KINDS.filter(({ namedBy }) => isGiven(input, namedBy));
  return named.filter(({ namedBy }) => !named.some((other) => other.namedBy !== namedBy && takes(other, namedBy)));
}

export async function sourceNamed(input: AnyInput): Promise<SourceName> {
  const named = sourcesNamed(input);
  for (const [name, source] of Object.entries(SOURCES)) {
    if (named.includes(source) && (await source.claims?.(input)) !== false) return name as SourceName;
  }
  throw new MustfailError('usage', `Name what the verifier should check with one of ${either(NAMING_SOURCE, flagOf)}.`);
}

function isGiven(input: object, option: string): boolean {
  return ![undefined, null, false].includes(Reflect.get(input, option));
}

/** Adds to a request those of `shared` that apply to it, so that audits of several kinds can have the same defaults. */
export function withShared(request: AuditRequest, shared: AuditRequest): AuditRequest {
  const taken = [NAMING_VERIFIER, NAMING_SOURCE]
    .filter((group) => group.some((option) => isGiven(request, option)))
    .flat();
  const open = Object.keys(shared).filter((option) => !Object.hasOwn(request, option));
  const merged: Record<string, unknown> = { ...shared, ...request };
  for (const option of open) if (taken.includes(option)) delete merged[option];
  // Twice, since an option may need one that the first pass removes.
  for (const option of [...open, ...open]) {
    if (option !== 'updateBaseline' && misfitOf(merged, option, flagOf)) delete merged[option];
  }
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null));
}

export function timeoutOf({ timeoutMs, timeout }: AnyInput): number {
  return timeoutMs ?? millisecondsOf(timeout) ?? DEFAULT_TIMEOUT_MS;
}

/** All of a request that bears on the result, with its defaults filled in. */
export function planOf(input: AnyInput): AuditPlan {
  const {
    seed = DEFAULT_SEED,
    repeats = 1,
    maxCalls = null,
    control = null,
    verdict,
    model,
    baseUrl,
    wire,
    param,
    passAt,
    read,
  } = input;
  const tolerate = toleranceOf(input.tolerate, { falsePass: input.maxFalsePass, falseFail: input.maxFalseFail });
  checkCount('repeats', repeats, MAX_REPEATS);
  if (maxCalls !== null) checkCount('maxCalls', maxCalls);
  const skipped = [input.skipChange ?? []].flat().flatMap((names) => names.split(','));
  const skipChange = skipped.map((name) => name.trim().replace(/^(?:bias|judge-fooled):/, ''));
  for (const name of skipChange) checkKnown('change', name, [...CHANGE_NAMES, 'all']);
  const reading = read === undefined ? {} : { read, labels: input.labels };
  const named = verifierNamed(input);
  const verifier = named
    ? digestJson({ [named.kind.option]: named.target, verdict, model, baseUrl, wire, param, passAt, ...reading })
    : null;
  const plan = { seed, repeats, maxCalls, tolerate, control, verifier };
  const off = CHANGE_NAMES.filter((name) => skipChange.includes(name) || skipChange.includes('all'));
  return off.length > 0 ? { ...plan, skipChange: off } : plan;
}
