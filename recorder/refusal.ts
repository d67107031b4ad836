import { readReply } from './read.js';
import type { Exchange } from './types.js';

type Response = Exchange['response'];

/** Sending the same request again at once would get the same status. */
const REFUSING = [400, 401, 402, 403, 404, 413, 422];

const FUNDS = '(credits?|balance|(?<!thinking.)budget(?!_tokens)|funds|(spend(ing)?|usage|key|hard)[_ ]limits?)';
/** Funds and their end, in either order, in words or in a code. */
const NO_CREDIT = new RegExp(
  [
    `(insufficient|out of|exceeded|reached|used all|have any)[\\w ]{0,25}${FUNDS}`,
    `${FUNDS}[\\w ]{0,15}(too low|exceeded|depleted|exhausted|reached)`,
    'insufficient[_ ]quota|billing[_ ](hard|not[_ ]active)',
  ].join('|'),
  'i',
);
const LONG_QUOTA = /per[ -](day|week|month)|(daily|weekly|monthly) (\w+ )?(limit|quota)/i;
const BAD_KEY = /api[_ -]?key (is )?(not valid|invalid|expired)|(invalid|incorrect|pass a valid) (x-)?api[_ -]?key/i;

/** Refusals of what the model wrote in one conversation, or of how much. They say nothing about another run. */
const OF_CONVERSATION =
  /context[_ ](length|window|size)|prompt is too long|too many tokens|exceeds the maximum number of tokens|content[_ ](filter|policy|management)|flagged|moderation|tool_use_failed|failed to (call a function|parse)|tool call validation|(invalid|malformed).{0,40}arguments/i;

/** The endpoint's error with its codes. The rest of a body may quote the prompt or the model, and so is left out. */
function wordsOf(response: Response): string {
  // A gateway that has begun a stream can only report an error under status 200.
  if (!response || (response.status < 400 && !/"error":\s*\{|"type":\s*"error"/.test(response.body))) return '';
  const codes = response.body.match(/"(code|type|reason)":\s*"[\w-]+"/g) ?? [];
  return [readReply({ wire: 'chat', response }).error, ...codes].join(' ');
}

/** A gateway that has already sent a 200 gives the status that it meant as the code of its error. */
export function meantStatus({ status, body }: NonNullable<Response>): number {
  return Number((status === 200 && /"error":\s*\{[^{}]*"code":\s*"?([45]\d\d)\b/.exec(body)?.[1]) || status);
}

/** Gemini and OpenRouter have a field for the wait. Others say it in a sentence, in any unit or as in `1m30.5s`. */
export function delayInBody(body: string): number | undefined {
  const seconds = /"retry_after(?:_seconds)?":\s*(\d+(?:\.\d+)?)/.exec(body)?.[1];
  if (seconds) return Number(seconds) * 1000;
  const said =
    /"retryDelay":\s*"([^"]{1,20})"/.exec(body) ??
    /(?:(?:try again|retry) (?:in|after)|wait) ((?:[\d.]+ ?(?:ms|m(?!illi)|[hs]))+)/i.exec(body);
  const parts = [...(said?.[1] ?? '').matchAll(/(?<!\d)(\d+(?:\.\d+)?) ?(ms|[hms])/g)];
  const units = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * units[unit as keyof typeof units], 0);
}

/** Whatever the status: Anthropic says it with a 400, OpenAI with a 429, and Gemini's daily quota lasts until tomorrow. */
export function isOutOfCredit(response: Response): boolean {
  if (!response || response.status >= 500) return false;
  const [status, words] = [meantStatus(response), wordsOf(response)];
  if (status !== 429) return status === 402 || (NO_CREDIT.test(words) && !OF_CONVERSATION.test(words));
  if (/"quotaId":\s*"\w*PerDay|insufficient_quota/.test(response.body)) return true;
  // A limit that names a wait will pass, though its message may offer more credits.
  const passes = 'retry-after' in response.headers || delayInBody(response.body) !== undefined;
  return !passes && (NO_CREDIT.test(words) || LONG_QUOTA.test(words));
}

export function isBadKey(response: Response): boolean {
  return response?.status === 401 || (isRefused({ response }) && BAD_KEY.test(wordsOf(response)));
}

/** Of the reply to a chat completion. A server that asks for a key before it looks at the path shows its kind by its error. */
export function lacksChat({ status, body }: NonNullable<Response>): boolean {
  return [404, 405, 501].includes(status) || /^\s*\{\s*"type":\s*"error"/.test(body);
}

export function isRefused({ response }: Pick<Exchange, 'response'>): boolean {
  return REFUSING.includes(response?.status ?? 0) || isOutOfCredit(response);
}

/** The refused calls that their callers did not get past. Callers are told apart by their labels. */
export function finalRefusals(exchanges: readonly Exchange[]): Exchange[] {
  const inOrder = exchanges.toSorted((a, b) => a.call - b.call || a.attempt - b.attempt);
  return [...new Map(inOrder.map((exchange) => [exchange.label, exchange])).values()].filter(isRefused);
}

/**
 * A refusal that only the user can mend, by another setting, framework or key. Providers word these in many ways, so
 * every refusal counts but those known to be about the model's own words, of which a first call has none.
 */
export function lastingRefusal(exchanges: readonly Exchange[]): Exchange | undefined {
  return finalRefusals(exchanges).find(({ call, response }) => {
    return call === 1 || !(response?.status === 413 || OF_CONVERSATION.test(wordsOf(response)));
  });
}

/** What to do about a refusal whose cause we know. `framework` made the call, if one did. */
export function mendOfRefusal({ wire, response }: Exchange, framework?: string): string | undefined {
  const words = wordsOf(response);
  if (/thought[_ ]?signature|reasoning_(content|details)/i.test(words) && framework) {
    return `${framework} does not send the model's reasoning back, so it cannot serve this provider. Give --frameworks openai, whose loop does, or switch reasoning off with --param.`;
  }
  if (wire === 'chat' && /v1\/responses/.test(words)) {
    return `Give --wire responses${/'none'/.test(words) ? ', or --param reasoning_effort=none' : ''}.`;
  }
  if (/tool-call-parser|enable-auto-tool-choice|--jinja|does not support tools/.test(words)) return START_A_TOOL_PARSER;
  return undefined;
}

export const START_A_TOOL_PARSER =
  'Start the server with a tool parser for this model: vLLM with --enable-auto-tool-choice and --tool-call-parser, llama-server with --jinja and a chat template that renders tool calls.';
