import type { Connection, OpenModel, Watch } from '../../recorder/open-model.js';
import type { Json } from '../base/json.js';
import { checkUsage } from '../base/usage.js';
import { callWith } from '../verifiers/call.js';
import { type OpenVerifier, verifierNamed } from '../verifiers/kinds.js';
import { parseVerdictMode, passingAt } from '../verifiers/result.js';
import { recordedExchanges } from './evidence.js';
import { scriptOf } from './judging/rewrites.js';
import { type AnyInput, timeoutOf } from './request.js';
import type { Caller, Prepared } from './source.js';

export interface Callers {
  callers: Caller[];
  observed: boolean;
  close(): Promise<void>;
}

/** Opens the verifier once for each call that may run at a time, each with its own channel to the model. */
export async function openCallers(
  input: AnyInput,
  needs: Pick<Prepared<object, unknown, object>, 'contextNames' | 'scored' | 'asking'>,
): Promise<Callers> {
  const named = verifierNamed(input);
  if (!named) return functionCallers(input, needs.asking?.pair);
  const { kind, target } = named;
  const verdict = input.verdict === undefined ? undefined : parseVerdictMode(input.verdict);
  const scored = needs.scored || input.passAt !== undefined;
  const open = await kind.load(target, {
    verdict,
    headers: headersOf(input.header),
    contextNames: needs.contextNames,
    python: input.python,
    scored,
    asking: needs.asking,
    read: input.read,
    labels: input.labels,
  });
  const observed = kind.asksModel || (input.baseUrl ?? input.replay) !== undefined;
  const inOrder = (input.replay ?? input.control) !== undefined;
  const count = inOrder ? 1 : (input.concurrency ?? kind.concurrency ?? 1);
  const model = observed ? await modelOf(input, kind.asksModel) : undefined;
  const callers: Caller[] = [];
  const close = async (): Promise<void> => {
    await Promise.all([...callers.map(({ verifier }) => verifier.close?.()), model?.close()]);
  };
  try {
    while (callers.length < count) {
      const watch: Watch = { exchanges: [] };
      const connection = model?.connect({
        inject: () => watch.fault,
        onExchange: (exchange) => watch.exchanges.push(exchange),
        keep: false,
        resources: true,
        // A verifier that brings its own key shows no token, so its calls can be placed only when there is one caller.
        guests: count === 1,
      });
      const verifier: OpenVerifier = passingAt(open(connection), input.passAt);
      const asked = needs.asking?.pair && kind.option === 'verifier' ? pairwise(verifier) : verifier;
      const restart = async (): Promise<void> => {
        await verifier.close?.();
        await verifier.ready?.();
      };
      callers.push({ ...callerOf(asked, timeoutOf(input), watch, connection), ...(verifier.ready && { restart }) });
    }
    // A module that does not load is a mistake in the input, not a verdict on the verifier.
    await callers[0]?.verifier.ready?.();
  } catch (error) {
    await close();
    throw error;
  }
  return { callers, observed, close };
}

/** The model calls of a function are seen if it makes them through `judgeVerifier`. */
async function functionCallers(input: AnyInput, pair?: true): Promise<Callers> {
  const { watchModels } = await import('../../recorder/open-model.js');
  const callers = Array.from({ length: input.concurrency ?? 1 }, (): Caller => {
    const watch: Watch = { exchanges: [] };
    const verifier = passingAt(input.verifier as OpenVerifier, input.passAt);
    const caller = callerOf(pair ? pairwise(verifier) : verifier, timeoutOf(input), watch);
    return { ...caller, ask: (...question) => watchModels(watch, () => caller.ask(...question)) };
  });
  return { callers, observed: false, close: async () => {} };
}

/** A function that judges a pair takes `(prompt, a, b)`. A command or a service gets the three as its artifact. */
function pairwise(verifier: OpenVerifier): OpenVerifier {
  const spread: OpenVerifier = (pair, context, { bytes, signal }) => {
    const { prompt, a, b } = pair as Record<'prompt' | 'a' | 'b', Json>;
    if (verifier.ready) return verifier(pair, context, { bytes, signal, arguments: [prompt, a, b] });
    return Reflect.apply(verifier, undefined, [prompt, a, b]);
  };
  return Object.assign(spread, verifier);
}

function callerOf(verifier: OpenVerifier, timeoutMs: number, watch: Watch, connection?: Connection): Caller {
  const watched: Caller['watch'] = async (work, injected) => {
    watch.fault = injected?.fault === 'rewritten' ? scriptOf(injected.rewrite) : injected?.fault;
    watch.exchanges = [];
    const result = await work();
    watch.fault = undefined;
    if (connection?.channel.fatal) throw connection.channel.fatal;
    return { result, exchanges: connection || watch.exchanges.length > 0 ? [...watch.exchanges] : null };
  };
  const ask: Caller['ask'] = (artifact, bytes, context, injected) =>
    watched(() => callWith(verifier, artifact, bytes, context, timeoutMs), injected);
  return { verifier, timeoutMs, ask, watch: watched };
}

async function modelOf({ model, baseUrl, wire, param, replay, endpoint }: AnyInput, asked = false): Promise<OpenModel> {
  checkUsage(!asked || (model ?? replay) !== undefined, '--judge needs --model.');
  const { openModel } = await import('../../recorder/open-model.js');
  const recorded = replay === undefined ? undefined : recordedExchanges(replay);
  const answers = recorded ? { replay: recorded } : { baseUrl, endpoint: endpoint?.() };
  return openModel({ ...answers, wire, params: param, name: asked ? model : undefined, listen: !asked });
}

function headersOf(lines: string[] = []): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([\w-]+):([\x20-\x7e]*)$/.exec(line) ?? [];
      checkUsage(value !== undefined, "--header takes 'name: value', in ASCII, on one line.");
      return [name, value.trim()];
    }),
  );
}
