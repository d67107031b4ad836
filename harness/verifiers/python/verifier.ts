import { dirname, join, relative, resolve } from 'node:path';
import { type ChildExit, howItEnded } from '../../base/child.js';
import { MustfailError } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import { isFile } from '../../base/is-file.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { packageRoot } from '../../base/package.js';
import { keepWarm, type WarmChild } from '../../base/warm-child.js';
import { conventionOf } from '../conventions/index.js';
import { folderOf, withoutPaths } from '../folder.js';
import { errorResult, modeWithoutExit, passingAt, resultIn, resultOf, shown } from '../result.js';
import type { CallDetails, ModuleVerifier, ProcessOptions, VerdictMode, VerifierResult } from '../types.js';
import type { Binding, Signature } from './binding.js';
import { choosePython } from './interpreter.js';

/** A grader may import PyTorch, or load a model. */
const LOAD_LIMIT_MS = 300_000;
const LINES_OF_STDERR = 5;
/** Where a result has no `score`, the first of these that it has is read. Totals come before their parts. */
const SCORE_FIELDS = 'reward overall total value pass passed correct is_correct accuracy acc exact_match em'.split(' ');

export interface PythonOptions extends ProcessOptions {
  /** An interpreter, or an environment's folder. By default the active environment, then `.venv`, then `python3`. */
  python?: string;
}

/** A completion to grade, with its row as JSON text and the answer that was found in the row's gold column. */
export interface Graded {
  completion: string;
  json: string;
  final: string | string[];
}

/** What a data set's audit needs of a Python verifier besides calling it. */
export interface PythonGrader {
  signature(): Promise<Signature>;
  /**
   * One job for many calls, each with its own time-out. `lost` marks a call that the process did not survive.
   * `inBulk` is quicker for calls that seldom end it: replies come together, so such a call is found by making it again.
   */
  grade(
    calls: Graded[],
    binding: Binding,
    timeoutMs: number,
    inBulk?: boolean,
  ): Promise<(VerifierResult & { lost?: true })[]>;
}

/**
 * A function in a Python file (`check.py`, or `check.py#name`) as a verifier. It runs on the main thread of a process
 * that is kept warm and replaced when it hangs or exits.
 */
export function pythonVerifier(reference: string, options: PythonOptions = {}): ModuleVerifier {
  const cwd = folderOf(options);
  const [, file = reference, name = ''] = /^(.+\.py)#(.*)$/i.exec(reference) ?? [];
  if (!isFile(resolve(cwd, file))) {
    throw new MustfailError('input', `${file}: there is no such file. Give the path of the verifier's Python file.`);
  }
  const mode = modeWithoutExit(options.verdict);
  const env = { ...process.env, ...options.env };
  const python = choosePython(options.python, cwd, env);
  let hasLoaded = false;
  const warm = keepWarm({
    command: [python, join(packageRoot, 'harness/verifiers/python/host.py'), file, name],
    cwd,
    env,
    channel: 'stdio',
    loadMs: LOAD_LIMIT_MS,
    code: 'input',
    problemOf({ type, reason }) {
      hasLoaded ||= type === 'ready';
      return type === 'broken' ? String(reason) : undefined;
    },
    explain: (exit) => (hasLoaded ? `The process for ${file} ${howItEnded(exit)}.` : notLoaded(exit, file, python)),
  });
  return passingAt(verifierIn(warm, { mode, cwd, folders: [dirname(resolve(cwd, file))] }), options.passAt);
}

/**
 * The verifier that a process calls by `calling.py`. Paths in `cwd` and `folders` are kept out of its reasons.
 * @internal
 */
export function verifierIn(
  warm: WarmChild,
  { mode, cwd, folders }: { mode: VerdictMode; cwd: string; folders: string[] },
): ModuleVerifier {
  const clean = <Result extends VerifierResult>(result: Result): Result =>
    // A score comes with a reason that holds no path, and there may be millions of them.
    result.score === undefined ? (withoutPaths(result, [...folders, cwd]) as Result) : result;

  async function verify(artifact: unknown, context: unknown, call: CallDetails): Promise<VerifierResult> {
    const { bytes, signal } = call;
    const usual = [artifact === bytes ? JSON.stringify(bytes) : bytes, jsonText(context)];
    const texts = call.arguments?.map((value) => jsonText(value)) ?? usual;
    const answer = await warm.call({ arguments: texts }, signal);
    return clean('lost' in answer ? errorResult(answer.lost) : resultOfReply(answer.reply, mode));
  }

  const grader: PythonGrader = {
    async signature() {
      const { type: _type, ...said } = await warm.host().ready;
      return { ...said, folder: relative(cwd, String(said.folder)) || '.' } as unknown as Signature;
    },
    grade: async (...job) => (await gradeAll(warm, mode, ...job)).map(clean),
  };
  const ready = async (): Promise<void> => void (await warm.host().ready);
  return Object.assign(verify, { ready, close: warm.close, grader });
}

function notLoaded(exit: ChildExit, file: string, python: string): string {
  // The host's own reasons are whole sentences that name the file.
  if (exit.killed?.startsWith(file)) return exit.killed;
  const printed = exit.stderr.trim().split('\n').slice(-LINES_OF_STDERR).join('\n');
  const mend = 'It needs Python 3.9 or later: name one with --python.';
  return `${file} did not load in ${python}, whose process ${howItEnded(exit)}. ${mend}\n${printed}`.trim();
}

async function gradeAll(
  warm: WarmChild,
  mode: VerdictMode,
  calls: Graded[],
  binding: Binding,
  timeoutMs: number,
  inBulk = false,
) {
  const results: (VerifierResult & { lost?: true })[] = [];
  // When a call ends the process, those after it go to a new one.
  for (let together = inBulk && calls.length > 1; results.length < calls.length; together = false) {
    const host = warm.host();
    await host.ready;
    const left = calls.slice(results.length);
    const rows = [...new Set(left.map(({ json }) => json))];
    const message = {
      binding,
      together,
      rows,
      calls: left.map(({ completion, json, final }) => [completion, final, rows.indexOf(json)]),
    };
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((done) => {
      timer = setTimeout(() => host.end(`timed out after ${timeoutMs} ms`), timeoutMs);
      const job = host.open(message, {
        onMessage(reply) {
          timer?.refresh();
          if (results.push(gradeOfReply(reply, mode, binding)) < calls.length) return;
          job.close();
          done();
        },
        onLost(explanation) {
          if (!together) results.push({ ...errorResult(explanation), lost: true });
          done();
        },
      });
    });
    clearTimeout(timer);
  }
  return results;
}

function resultOfReply({ raised, value = null, tuple }: JsonObject, mode: VerdictMode): VerifierResult {
  if (typeof raised === 'string')
    return mode === 'throws' ? resultOf({ verdict: 'fail', reason: raised }) : errorResult(raised);
  if (mode === 'throws') return { verdict: 'pass' };
  // In (0.0, "no answer found") the first item is the verdict or the score.
  const own = tuple && mode === 'value' ? ((value as Json[])[0] ?? null) : value;
  return own === null ? { ...errorResult('It returned None.'), readableAs: 'throws' } : resultIn(own, mode);
}

function gradeOfReply(reply: JsonObject, mode: VerdictMode, binding: Binding): VerifierResult {
  if (mode === 'throws' || 'raised' in reply) return resultOfReply(reply, mode);
  const { value = null, tuple } = reply;
  const isWrapped = tuple && mode === 'value';
  let own = isWrapped ? ((value as Json[]).find(isMark) ?? (value as Json[])[0] ?? null) : value;
  if (Array.isArray(own) && (binding.style === 'batch' || mode === 'value')) {
    if (own.length !== 1) return errorResult(`It gave ${shown(own)} for one completion.`);
    own = own[0] as Json;
  }
  return resultOfReply({ value: mode === 'value' ? scoreIn(conventionOf(binding)?.read?.(own) ?? own) : own }, mode);
}

function isMark(value: Json | undefined): boolean {
  return typeof value === 'number' || typeof value === 'boolean';
}

function scoreIn(result: Json): Json {
  if (!isObject(result) || 'score' in result || 'verdict' in result) return result;
  return SCORE_FIELDS.map((name) => result[name]).find(isMark) ?? result;
}
