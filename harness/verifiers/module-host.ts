// The process in which a user's module runs. Its arguments are the file, the export's name and the verdict mode.
import { messageOf } from '../base/error.js';
import { importFile } from '../base/import-file.js';
import { isObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { errorResult, resultIn, resultOf, thrownReason } from './result.js';
import type { VerdictMode, Verifier, VerifierResult } from './types.js';

type Check = Verifier<unknown, unknown>;
type Call = { job: number; artifact: unknown; context: unknown; bytes: string; given?: unknown[] };

// Taken out, so that a module that also works as a script does not read them as its own.
const [file, name, mode] = process.argv.splice(2) as [string, string, VerdictMode];
const send: (message: object) => void = process.send?.bind(process) ?? (() => undefined);

async function load(): Promise<Check> {
  const exported = await importFile(file);
  // CommonJS puts its exports under `default`.
  const all = { ...(isObject(exported.default) ? exported.default : {}), ...exported };
  const functions = new Map(Object.entries(all).filter(([, value]) => typeof value === 'function'));
  const only = functions.size === 1 ? [...functions.values()][0] : undefined;
  const found = name === '' ? (functions.get('default') ?? only) : functions.get(name);
  if (found) return found as Check;
  const names = [...functions.keys()];
  if (names.length === 0) throw new Error(`${file} exports no function. Export the verifier as its default.`);
  if (name !== '') throw new Error(`${file}: ${unknownName('export', name, names)}`);
  throw new Error(`${file} exports ${names.join(', ')}. Name the verifier, as in ${file}#${names[0]}.`);
}

async function answer(verifier: Check, { artifact, context, bytes, given }: Call): Promise<VerifierResult> {
  try {
    // The signal never aborts: when a call's time is up, this process is ended.
    const usual = [artifact, context, { bytes, signal: new AbortController().signal }];
    const value: unknown = await Reflect.apply(verifier, undefined, given ?? usual);
    return mode === 'throws' ? { verdict: 'pass' } : resultIn(value, mode);
  } catch (thrown) {
    const reason = thrownReason(thrown);
    return mode === 'throws' ? resultOf({ verdict: 'fail', reason }) : errorResult(reason);
  }
}

process.on('disconnect', () => process.exit());
process.on('uncaughtException', (thrown) =>
  send({ type: 'broken', reason: `${file} crashed. ${thrownReason(thrown)}` }),
);

try {
  const verifier = await load();
  process.on('message', async (call: Call) => send({ job: call.job, result: await answer(verifier, call) }));
  send({ type: 'ready' });
} catch (error) {
  send({ type: 'broken', reason: messageOf(error) });
}
