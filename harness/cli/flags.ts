import { type Command, InvalidArgumentError, Option } from 'commander';
import { checkModelSettings, merged } from '../../recorder/params.js';
import { WIRES, type Wire } from '../../recorder/types.js';
import { messageOf } from '../base/error.js';
import { type Json, type JsonObject, tryParse } from '../base/json.js';

const MAX_SEEDS = 1_000_000;

export interface ModelFlags {
  model?: string;
  baseUrl?: string;
  replay?: string;
  wire?: Wire;
  param?: JsonObject;
}

/** The flags of every command that calls a model. */
export function withModelFlags(command: Command): Command {
  return command
    .option('--model <name>', 'the model to call')
    .option('--base-url <url>', "the model's endpoint, as you would give it to an SDK")
    .addOption(new Option('--wire <format>', 'the wire format of model calls').choices(WIRES))
    .addOption(paramOption())
    .option('--replay <dir>', 'answer model calls from this recording, with no network');
}

export function paramOption(): Option {
  const help = 'a field of every model request, such as temperature=0; repeatable';
  return new Option('--param <key=value>', help).argParser(parseParam);
}

/** The value is JSON if it reads as JSON, and otherwise text. Dots in the key name a field within a field. */
export function parseParam(text: string, earlier: JsonObject = {}): JsonObject {
  const [, key, given] = /^([\w-]+(?:\.[\w-]+)*)=(.+)$/s.exec(text) ?? [];
  if (key === undefined || given === undefined)
    throw new InvalidArgumentError('Give KEY=VALUE, such as temperature=0.');
  const value = tryParse(given);
  if (value === undefined && /^\s*[[{"]/.test(given)) {
    throw new InvalidArgumentError(
      'The value begins as JSON, but is not JSON. Put single quotes around it for the shell.',
    );
  }
  if (Number.isInteger(value) && !Number.isSafeInteger(value))
    throw new InvalidArgumentError('The number is too large to be sent exactly.');
  const params = key
    .split('.')
    .reduceRight<Json>((inner, name) => ({ [name]: inner }), value === undefined ? given : value) as JsonObject;
  try {
    checkModelSettings({ params });
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
  return merged(earlier, params);
}

export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExample:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(text);
}

export function parsePositive(text: string): number {
  if (!/^(?:\d*\.)?\d+$/.test(text) || Number(text) === 0) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

export function parseNames(text: string): string[] {
  const names = [...new Set(text.split(',').map((name) => name.trim()))].filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError('Give one or more names, separated by commas.');
  return names;
}

/** `3` is seeds 1 to 3; `4,9` and `10-19` name them. */
export function parseSeeds(text: string): number[] {
  const parts = /^\d+$/.test(text) ? [`1-${text}`] : text.split(',').filter((part) => part.trim() !== '');
  const seeds = new Set<number>();
  for (const part of parts) {
    const [, first, last = first] = /^\s*(\d{1,9})(?:-(\d{1,9}))?\s*$/.exec(part) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from <= to)) throw new InvalidArgumentError('Give a count (3), a list (4,9) or a range (10-19).');
    if (seeds.size + to - from >= MAX_SEEDS) throw new InvalidArgumentError(`The limit is ${MAX_SEEDS} seeds.`);
    for (let seed = from; seed <= to; seed++) seeds.add(seed);
  }
  if (seeds.size === 0) throw new InvalidArgumentError('Give at least one seed.');
  return [...seeds].sort((a, b) => a - b);
}
