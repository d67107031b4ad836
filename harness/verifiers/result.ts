import { inspect } from 'node:util';
import { createRedactor, type Redactor, secretsOf } from '../../recorder/redact.js';
import { MustfailError } from '../base/error.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { valueAt } from '../base/pointer.js';
import { wellFormed } from '../base/printable.js';
import { checkUsage } from '../base/usage.js';
import { withoutFolders } from '../base/without-folders.js';
import type { CheckName, Violation } from '../spec/types.js';
import { choiceIn, numberIn } from './labels.js';
import type { Grader, Verdict, VerdictMode, Verifier, VerifierResult } from './types.js';

const VERDICTS: readonly Verdict[] = ['pass', 'fail', 'review', 'error'];
const MAX_REASON_CHARS = 1000;
const MAX_SAID_CHARS = 40;
const NEEDS_PASS_MARK =
  'is not a verdict: give true, false, "pass", "fail" or "review", or a pass mark with --pass-at.';

export function errorResult(reason: string): VerifierResult {
  return { verdict: 'error', reason: shortened(reason) };
}

/** Reads whatever a verifier answered into a result of its own. Anything unrecognised is an `error`. */
export function resultOf(answer: unknown): VerifierResult {
  const full = isObject(answer) ? answer : { verdict: answer as Json };
  const score = isObject(answer) ? answer.score : answer;
  const verdict = verdictOf(full.verdict ?? (typeof score === 'boolean' ? score : undefined));
  if (!verdict && isScore(score)) {
    const field = fieldOf(full, verdictOf);
    const said = { ...(field && { readableAs: field }), ...(typeof full.pass === 'boolean' && { passed: full.pass }) };
    return { verdict: 'error', reason: `${score} ${NEEDS_PASS_MARK}`, score, ...said };
  }
  if (!verdict) return notAVerdict(answer);
  // Other languages write null for a field that is not set.
  const { violations = null, check = null, assertions = null, reason, readableAs } = full;
  const result: VerifierResult = { verdict };
  if (violations !== null) {
    const read = Array.isArray(violations) ? Array.from(violations, violationOf) : [undefined];
    if (!read.every((each) => each !== undefined)) return malformed('violations', 'a list of { clause, span? }');
    result.violations = read;
  }
  if (check !== null) {
    result.check = checkOf(check);
    if (!result.check) return malformed('check', '{ id, version, inputs }');
  }
  if (assertions !== null) {
    if (!Number.isSafeInteger(assertions) || Number(assertions) < 0) return malformed('assertions', 'a count');
    result.assertions = Number(assertions);
  }
  if (typeof reason === 'string' && reason !== '') result.reason = shortened(reason);
  else if (verdict === 'error') result.reason = 'It answered "error".';
  // A result is read once in the verifier's process and again in ours.
  if (verdict === 'error' && typeof readableAs === 'string') result.readableAs = readableAs as VerdictMode;
  if (verdict === 'error' && typeof full.said === 'string') result.said = shortened(full.said);
  if (verdict === 'error' && isScore(score) && reason === `${score} ${NEEDS_PASS_MARK}`) result.score = score;
  if (result.score !== undefined && typeof full.passed === 'boolean') result.passed = full.passed;
  return result;
}

function isScore(value: unknown): value is number {
  return Number.isFinite(value);
}

/** A grader as a verifier: a score of `passAt` or more is a pass, and a lower one a fail. */
export function passingAt<A, C, Rest>(grader: Grader<A, C> & Rest, passAt: number | undefined): Verifier<A, C> & Rest {
  if (passAt === undefined) return grader as Verifier<A, C> & Rest;
  checkUsage(isScore(passAt), `The pass mark must be a number, but is ${shown(passAt)}.`);
  const verifier: Verifier<A, C> = async (...call) => {
    const result = resultOf(await grader(...call));
    const { score } = result;
    return score === undefined ? result : { verdict: score >= passAt ? 'pass' : 'fail', reason: `It scored ${score}.` };
  };
  return Object.assign(verifier, grader);
}

function notAVerdict(answer: unknown): VerifierResult {
  const result = errorResult(`${shown(answer)} is not a verdict: give true, false, "pass", "fail" or "review".`);
  if (answer === undefined) return { ...result, readableAs: 'throws' };
  if (!isObject(answer)) return isOtherAnswer(answer) ? { ...result, said: answer } : result;
  const field = fieldOf(answer, verdictOf) ?? fieldOf(answer, isScore) ?? fieldOf(answer, isOtherAnswer);
  return { ...result, readableAs: field ?? '/ok' };
}

function isOtherAnswer(answer: unknown): answer is string {
  return (
    typeof answer === 'string' &&
    answer.length <= MAX_SAID_CHARS &&
    (choiceIn(answer) ?? numberIn(answer)) !== undefined
  );
}

/** The `--verdict` that would read the first field that fits. */
function fieldOf(answer: JsonObject, fits: (value: unknown) => unknown): VerdictMode | undefined {
  const key = Object.keys(answer).find((name) => /^\w+$/.test(name) && fits(answer[name]));
  return key === undefined ? undefined : `/${key}`;
}

/** A value of any type as a short line, for a reason. */
export function shown(value: unknown): string {
  return shortened(inspect(value, { depth: 1, breakLength: Infinity, maxArrayLength: 5, maxStringLength: 120 }), 200);
}

/** What was thrown, without its stack, which would put this machine's paths on a receipt. */
export function thrownReason(thrown: unknown): string {
  try {
    const said = thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : `It threw ${shown(thrown)}.`;
    return shortened(withoutFolders(said, ['.']));
  } catch {
    return 'It threw a value that cannot be shown.';
  }
}

function verdictOf(value: unknown): Verdict | undefined {
  if (typeof value === 'boolean') return value ? 'pass' : 'fail';
  return typeof value === 'string' ? VERDICTS.find((word) => word === value.trim().toLowerCase()) : undefined;
}

function violationOf(value: Json): Violation | undefined {
  if (!isObject(value)) return undefined;
  const { clause, span = null } = value;
  if (typeof clause !== 'string') return undefined;
  if (span === null) return { clause };
  return typeof span === 'string' ? { clause, span } : undefined;
}

function checkOf(value: Json): CheckName | undefined {
  if (!isObject(value)) return undefined;
  const { id, version, inputs } = value;
  if (typeof id !== 'string' || !Array.isArray(inputs)) return undefined;
  if (typeof version !== 'string' && !(typeof version === 'number' && Number.isFinite(version))) return undefined;
  const names = [...inputs];
  return names.every((name) => typeof name === 'string') ? { id, version, inputs: names } : undefined;
}

function malformed(field: string, shape: string): VerifierResult {
  return errorResult(`The result's "${field}" must be ${shape}.`);
}

const NAMES_A_SECRET = /(?:API_?KEY|ACCESS_KEY|SECRET(?:_KEY)?|TOKEN|PASSWORD)$/i;
let ofEnvironment: Redactor | undefined;

/** A reason goes on receipts and into evidence, and an error often quotes the key that was refused. */
function shortened(reason: string, limit = MAX_REASON_CHARS): string {
  ofEnvironment ??= createRedactor(
    secretsOf(Object.entries(process.env).map(([name, value]) => (NAMES_A_SECRET.test(name) ? value : undefined))),
  );
  const text = ofEnvironment.text(reason);
  return wellFormed(text.length > limit ? `${text.slice(0, limit)}…` : text);
}

const WORDS = ['value', 'exit', 'throws'];

export function parseVerdictMode(text: string): VerdictMode {
  if (WORDS.includes(text) || /^\/(?:[^~]|~[01])*$/.test(text)) return text as VerdictMode;
  const mend = 'To read a field, give its JSON pointer, such as /valid.';
  throw new MustfailError('usage', `${unknownName('verdict mode', String(text), WORDS)} ${mend}`);
}

/** The mode of a verifier that has no exit code. */
export function modeWithoutExit(mode: VerdictMode = 'value'): VerdictMode {
  if (parseVerdictMode(mode) !== 'exit') return mode;
  throw new MustfailError('usage', 'Only a command has an exit code. Give value, throws or a JSON pointer.');
}

/** The result in a returned or printed value: all of it, or the field that the mode points at. */
export function resultIn(value: unknown, mode: VerdictMode): VerifierResult {
  if (!mode.startsWith('/')) return resultOf(value);
  const field = valueAt(value as Json, mode);
  return field === undefined ? errorResult(`There is nothing at ${mode} in ${shown(value)}.`) : resultOf(field);
}
