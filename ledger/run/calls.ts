import { createRequire } from 'node:module';
import { isObject, type Json, type JsonObject, tryParse } from '../../harness/base/json.js';
import { readReply, readRequest } from '../../recorder/read.js';
import type { Exchange, ModelReply, ModelRequest, ToolCall, ToolDescription } from '../../recorder/types.js';
import type { Trace } from '../types.js';

/** An exchange whose bodies are read when first asked for, and once: reading them is most of what a ledger costs. */
export class ReadExchange {
  #request: ModelRequest | undefined;
  #reply: ModelReply | undefined;

  constructor(readonly exchange: Exchange) {}

  get request(): ModelRequest {
    this.#request ??= readRequest(this.exchange);
    return this.#request;
  }

  get reply(): ModelReply {
    this.#reply ??= readReply(this.exchange);
    return this.#reply;
  }
}

const read = new WeakMap<Trace, ReadExchange[]>();

/** Every exchange, the recorder's retries included. */
export function exchangesOf(trace: Trace): ReadExchange[] {
  const exchanges =
    read.get(trace) ??
    trace.events.filter((event) => event.type === 'exchange').map((event) => new ReadExchange(event));
  read.set(trace, exchanges);
  return exchanges;
}

/** The model calls as their callers saw them: the last exchange of each, in the order in which they were made. */
export function callsOf(trace: Trace): ReadExchange[] {
  const last = new Map(exchangesOf(trace).map((each) => [each.exchange.call, each]));
  return [...last.values()].sort((a, b) => a.exchange.call - b.exchange.call);
}

/** Some endpoints send `""` for a call with no arguments. `undefined` if they are not a JSON object. */
export function argumentsOf(call: ToolCall): JsonObject | undefined {
  const value = call.arguments.trim() === '' ? {} : tryParse(call.arguments);
  return isObject(value) ? value : undefined;
}

/** Whether a call names a tool that was offered, with arguments that fit its schema. */
export function fitsTool(call: ToolCall, tools: readonly ToolDescription[]): boolean {
  const tool = tools.find(({ name }) => name === call.name);
  const value = argumentsOf(call);
  return tool !== undefined && value !== undefined && validatorOf(tool.parameters)(value);
}

type Validator = (value: Json) => boolean;

const validators = new Map<string, Validator>();

function validatorOf(schema: JsonObject): Validator {
  const key = JSON.stringify(schema);
  const validator = validators.get(key) ?? compile(schema);
  validators.set(key, validator);
  return validator;
}

function compile(schema: JsonObject): Validator {
  // Loaded on first need, so that a command which reads no tool call does not pay for it.
  const { Ajv } = createRequire(import.meta.url)('ajv') as typeof import('ajv');
  try {
    // Frameworks name various drafts in `$schema`, which agree on the keywords that tools use.
    return new Ajv({ strict: false, validateSchema: false, validateFormats: false, meta: false }).compile(schema);
  } catch {
    // A schema that cannot be compiled is no fault of the model's.
    return () => true;
  }
}
