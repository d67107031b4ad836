import { readReply } from './read.js';
import type { Exchange } from './types.js';

type Response = Exchange['response'];

/** Sending the same request again at once would get the same status. */
const REFUSING = [400, 401, 402, 403, 404, 413, 422];

const NO_CREDIT =
  /credit balance is too low|insufficient[_ ](quota|credits?|balance|funds)|out of credits?|billing[_ ](hard[_ ]limit|not[_ ]active)|reached your specified .{0,20}usage limits|key limit exceeded|budget has been exceeded/i;
const BAD_KEY = /api[_ -]?key (is )?(not valid|invalid|expired)|(invalid|incorrect|pass a valid) (x-)?api[_ -]?key/i;

/** Refusals of what the model wrote in one conversation, or of how much. They say nothing about another run. */
const OF_CONVERSATION =
  /context[_ ](length|window|size)|prompt is too long|too many tokens|exceeds the maximum number of tokens|content[_ ](filter|policy|management)|flagged|moderation|tool_use_failed|failed to (call a function|parse)|tool call validation|(invalid|malformed).{0,40}arguments/i;

/** The endpoint's error with its codes. The rest of a body may quote the prompt or the model, and so is left out. */
function wordsOf(response: Response): string {
  // A gateway that has begun a stream can only report an error under status 200.
  if (!response || (response.status < 400 && !/"error":\s*\{/.test(response.body))) return '';
  const codes = response.body.match(/"(code|type|reason)":\s*"[\w-]+"/g) ?? [];
  return [readReply({ wire: 'chat', response }).error, ...codes].join(' ');
}

/** Whatever the status: Anthropic says it with a 400, OpenAI with a 429, and Gemini's daily quota lasts until tomorrow. */
export function isOutOfCredit(response: Response): boolean {
  if (!response || response.status >= 500) return false;
  const daily = response.status === 429 && /"quotaId":\s*"\w*PerDay/.test(response.body);
  return response.status === 402 || daily || NO_CREDIT.test(wordsOf(response));
}

export function isBadKey(response: Response): boolean {
  return response?.status === 401 || (isRefused({ response }) && BAD_KEY.test(wordsOf(response)));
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
