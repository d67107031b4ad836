import { createRequire } from 'node:module';
import { isObject, type Json, type JsonObject, tryParse } from '../../harness/base/json.js';
import type { ToolCall, ToolDescription } from '../../recorder/types.js';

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
