import type { Question } from '../../../recorder/types.js';
import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject, tryParse } from '../../base/json.js';
import { wellFormed } from '../../base/printable.js';
import { hasDoubtfulScale, wholeAmount } from './amounts.js';
import { NAMES } from './references.js';
import type { Claim, ExtractionError, Extractor, ExtractorReply } from './types.js';

const DEFAULT_MAX_TOKENS = 120;
const MAX_REPLY_CHARS = 20_000;
const MAX_FIELD_CHARS = 300;

/** Recordings hold these words, so a change to them means recording again. */
const SYSTEM = [
  'Extract the claim of a sentence as one line of JSON. Copy the entity, metric and period from the sentence.',
  'The unit is usd for $, percent for %, or else the thing counted. Use null for what is not stated.',
  '',
  'Sentence: Orvale Mills posted an operating cost of $3.4M in H1 2019.',
  '{"entity":"Orvale Mills","metric":"operating cost","period":"H1 2019","claimed_value":"$3.4M","unit":"usd"}',
  '',
  'Sentence: In May 2018 the defect rate at Tessaly was 2.6%.',
  '{"entity":"Tessaly","metric":"defect rate","period":"May 2018","claimed_value":"2.6%","unit":"percent"}',
].join('\n');

/** The model never sees a trusted value, and is not asked what it thinks. */
export async function extract(
  model: Extractor,
  sentence: string,
  { maxTokens, signal }: Pick<Question, 'maxTokens' | 'signal'>,
): Promise<Claim> {
  const cap = maxTokens === undefined ? { maxTokens: DEFAULT_MAX_TOKENS, roomToReason: true } : { maxTokens };
  const question = { system: SYSTEM, prompt: `Sentence: ${sentence}`, label: 'extract', ...cap, signal };
  try {
    return claimFrom(sentence, await model.ask(question));
  } catch (error) {
    // A model that is given by its address throws if it cannot connect.
    if (!(error instanceof MustfailError) || error.code !== 'endpoint') throw error;
    return unread(sentence, { code: 'unreachable', reason: error.message });
  }
}

export function unread(sentence: string, error: ExtractionError): Claim {
  return { sentence, error, metric: null, entity: null, period: null, unit: null, claimed_value: null };
}

function claimFrom(sentence: string, call: ExtractorReply): Claim {
  const error = errorOf(call);
  if (error) return unread(sentence, error);
  const answer = call.reply.text.split('</think>').at(-1) ?? '';
  const claims = claimsIn(sentence, answer.length > MAX_REPLY_CHARS ? '' : answer);
  const [claim] = claims;
  if (!claim) return unread(sentence, { code: 'not_json', reason: 'The reply is not JSON with the fields asked for.' });
  if (new Set(claims.map((each) => JSON.stringify(each))).size === 1) return claim;
  return unread(sentence, { code: 'several_claims', reason: 'The reply holds several claims. Give one a sentence.' });
}

function errorOf({ reply: { stop, error }, status }: ExtractorReply): ExtractionError | undefined {
  const said = (what: string): string => (error ? `${what}: ${nameOf(error)}` : `${what}.`);
  if (stop === 'end' || stop === 'tool_calls') return undefined;
  if (stop === 'refusal') return { code: 'refusal', reason: 'The model refused to answer.' };
  if (stop === 'length') return { code: 'cut_off', reason: 'The reply was cut off at its cap. Raise --max-tokens.' };
  if (status === null) return { code: 'unreachable', reason: said('The endpoint is unreachable') };
  if (status === 429) return { code: 'rate_limited', reason: said('The rate limit outlasted the retries') };
  return { code: 'provider_error', reason: said('The provider answered with an error') };
}

function claimsIn(sentence: string, text: string): Claim[] {
  const hasField = (object: object): boolean => [...NAMES, 'claimed_value'].some((name) => name in object);
  return objectsIn(text, hasField).map(({ metric, entity, period, unit, claimed_value }) => ({
    sentence,
    error: null,
    metric: nameOf(metric),
    entity: nameOf(entity),
    period: nameOf(period),
    unit: nameOf(unit),
    claimed_value: numberOf(claimed_value),
  }));
}

function nameOf(value: Json | undefined): string | null {
  if (typeof value !== 'string' && typeof value !== 'number') return null;
  return wellFormed(String(value).trim().slice(0, MAX_FIELD_CHARS)) || null;
}

/** Reading `1.250` the English way here is no guess: the number must still be found, beyond doubt, in the sentence. */
function numberOf(value: Json | undefined): Claim['claimed_value'] {
  if (value === undefined || value === null) return null;
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  const text = nameOf(typeof value === 'object' ? JSON.stringify(value) : String(value));
  const amount = wholeAmount(text ?? '');
  return (amount && !hasDoubtfulScale(amount) ? amount.readings.point?.toNumber() : undefined) ?? text;
}

/** The JSON objects in a fenced or chatty reply that `wanted` accepts. A wrapper around one is looked into. */
function objectsIn(text: string, wanted: (object: JsonObject) => boolean): JsonObject[] {
  const found: JsonObject[] = [];
  for (let start = text.indexOf('{'); start >= 0; ) {
    const end = endOfObject(text, start);
    const value = tryParse(text.slice(start, end));
    const taken = isObject(value) && wanted(value);
    if (taken) found.push(value);
    start = text.indexOf('{', taken ? end : start + 1);
  }
  return found;
}

function endOfObject(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (char === '"') inString = !inString;
    else if (inString) index += Number(char === '\\');
    else if (char === '{') depth++;
    else if (char === '}' && --depth === 0) return index + 1;
  }
  return start;
}
