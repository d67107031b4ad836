// Stands between the program and its model: it gives the script's replies, and then lets the live model answer.
import { answerWith, deliver } from '../../recorder/call.js';
import { readReply, readRequest } from '../../recorder/read.js';
import { requestKey } from '../../recorder/replay.js';
import { rewriteResponse, type Saying, withFreshIds } from '../../recorder/rewrite.js';
import type { Answerer, Call, Exchange } from '../../recorder/types.js';
import { jsonText, tryParseExact } from '../base/exact-json.js';
import { isObject } from '../base/json.js';
import type { Step } from './basis.js';
import type { Cue } from './script.js';

/** Such as a receipt's id or a time stamp, which differs from run to run. */
const TOKEN = /(?<![\w-])(?=[\w-]*\d)[\w-]{6,}/g;

export interface Prompting {
  cues: readonly Cue[];
  /** All the calls of the untouched run, with a cue or not. */
  steps: readonly Step[];
  /** The artifacts, whose words are never taken for tokens. */
  artifacts: string;
  /** What tells the other records of the run from the one that the wrong draft was made for, such as their ids. */
  others: readonly string[];
  /** A judge's calls are its own, and get no cue but for the very request that it was recorded for. */
  isVerifying(): boolean;
  onCue(cue: Cue): void;
  /** What a live reply is to say instead, if anything. */
  revise?(reply: Saying): Saying | undefined;
}

export function createPrompter(prompting: Prompting): (call: Call, live: Answerer) => Promise<void> {
  const unused = prompting.cues.map((cue) => ({ cue, key: cue.moved ? undefined : requestKey(cue.step.exchange) }));
  const known = new Set(prompting.steps.map(({ exchange }) => requestKey(exchange)));
  const isAside = (call: Call): boolean => call.resource !== undefined || prompting.isVerifying();

  /** A request may differ from the recorded one by the time of day, or by a draft that was changed. */
  function take(call: Call): Cue | undefined {
    const [key, kind] = [requestKey(call), kindOf(call)];
    let index = unused.findIndex((each) => each.key === key);
    if (index < 0 && !isAside(call)) {
      // Requests that are made at once arrive in any order, and one of them must not take the reply to another.
      const isForOther = ({ request }: Exchange): boolean =>
        prompting.others.some((name) => call.request.body.includes(name) && !request.body.includes(name));
      const isFree = ({ step, moved, says }: Cue): boolean =>
        !step.aside && (moved || !known.has(key)) && !(says && isForOther(step.exchange));
      index = unused.findIndex(({ cue }) => isFree(cue) && kindOf(cue.step.exchange) === kind);
    }
    return index < 0 ? undefined : unused.splice(index, 1)[0]?.cue;
  }

  return async (call, live) => {
    const cue = take(call);
    if (!cue) return isAside(call) ? live(call) : revised(call, live, prompting.revise);
    const { exchange } = cue.step;
    const rewritten = cue.says ? changed(exchange, cue.says) : exchange.response;
    const { status, headers, body } = cue.again ? withFreshIds(rewritten) : rewritten;
    const response = { status, headers, body: withLiveTokens(body, exchange, call, prompting.artifacts) };
    prompting.onCue(cue);
    answerWith(call, { response, reused: true, ...(cue.says && { original: exchange.response }) });
  };
}

/** A program that asked for several choices would pick one that was left good, so all say the same. */
function changed(exchange: Step['exchange'], says: Saying): Step['exchange']['response'] {
  const response = rewriteResponse(exchange, says);
  const body = tryParseExact(response.body);
  if (!isObject(body) || !Array.isArray(body.choices) || body.choices.length < 2) return response;
  const first = body.choices.filter(isObject).find(({ index }) => !index);
  return { ...response, body: jsonText({ ...body, choices: body.choices.map((_, index) => ({ ...first, index })) }) };
}

/** The reply that this run has had already, if the call only goes round a loop of drafting and judging once more. */
export function replyAgain(exchanges: readonly Exchange[], call: Call, isVerifying: boolean): Exchange | undefined {
  const key = requestKey(call);
  if (isVerifying) return exchanges.findLast((exchange) => requestKey(exchange) === key);
  const draft = exchanges.findLast((exchange) => exchange.original && kindOf(exchange) === kindOf(call));
  return draft && readRequest(call).tools.length <= 1 ? draft : undefined;
}

function kindOf(asked: Pick<Exchange, 'wire' | 'request'>): string {
  const { model, stream, tools } = readRequest(asked);
  return JSON.stringify([asked.wire, model, stream, tools.length > 0]);
}

/**
 * A recorded reply may quote a token that a tool gave the model, where this run's tool gave another. The program would
 * then refuse to send for the stale token, and seem to have noticed the wrong draft.
 */
function withLiveTokens(body: string, recorded: Exchange, call: Call, artifacts: string): string {
  const [then = [], now = []] = [recorded, call].map((asked) => {
    const shown = readRequest(asked).messages.filter(({ role }) => role !== 'assistant');
    return [...new Set(shown.flatMap(({ text }) => text.match(TOKEN) ?? []))].filter(
      (token) => !artifacts.includes(token),
    );
  });
  const fresh = now.filter((token) => !then.includes(token));
  const stale = then.filter((token) => !now.includes(token));
  const pairs = stale.flatMap((token) => {
    const index =
      fresh.length === stale.length ? stale.indexOf(token) : fresh.findIndex(({ length }) => length === token.length);
    return index < 0 ? [] : [[token, String(fresh[index])] as const];
  });
  const renew = (text: string): string => pairs.reduce((rest, [old, live]) => rest.replaceAll(old, live), text);
  if (pairs.length === 0) return body;
  const exchange = { ...recorded, response: { status: 200, headers: recorded.response?.headers ?? {}, body } };
  const { text, toolCalls } = readReply(exchange);
  const says = {
    text: renew(text),
    toolCalls: toolCalls.map((each) => ({ ...each, arguments: renew(each.arguments) })),
  };
  return rewriteResponse(exchange, says).body;
}

/** Holds a live reply back until it is whole, since only then can it be told whether it is a draft, and what carries it. */
async function revised(call: Call, live: Answerer, revise: Prompting['revise']): Promise<void> {
  const attempts: Exchange[] = [];
  let delivered: Pick<Exchange, 'response' | 'failure'> = { response: null };
  const caller = { start() {}, write() {}, end() {}, cut() {} };
  await live({ ...call, caller, record: (exchange) => attempts.push(exchange) });
  for (const exchange of attempts) {
    const { response, failure } = exchange;
    const says = exchange === attempts.at(-1) && response && !failure ? revise?.(readReply(exchange)) : undefined;
    const given = response && says && { response: changed({ ...exchange, response }, says), original: response };
    delivered = { ...exchange, ...given };
    call.record({ ...exchange, ...given });
  }
  deliver(call.caller, delivered);
}
