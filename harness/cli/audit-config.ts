import { dirname, isAbsolute, join, resolve } from 'node:path';
import { InvalidArgumentError, type Option } from 'commander';
import { type AuditRequest, withShared } from '../audit/request.js';
import { folderOfAudit } from '../audit/suite.js';
import { isObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { kindNameOf } from '../evidence/folder.js';
import { readDefinition } from '../spec/definition/document.js';
import type { Field } from '../spec/definition/field.js';

/** Flags that concern a whole run, which no single audit can have. */
const OF_THE_RUN = ['config', 'only', 'json', 'list', 'warnings', 'out', 'control', 'updateBaseline', 'name'];

export interface Config {
  out?: string;
  /** `request` throws if that audit's own keys are wrong. */
  audits: { name: string; request(): AuditRequest }[];
}

/** The options that a config file may hold. */
export function configOptions(options: readonly Option[]): Option[] {
  return options.filter((option) => !OF_THE_RUN.includes(option.attributeName()));
}

/**
 * Each key is read by its flag's own parser, so that the two cannot come to differ. `flags` hold for every audit that
 * they apply to, and win over the file.
 */
export function readConfig(file: string, commandOptions: readonly Option[], flags: AuditRequest): Config {
  const root = readDefinition(file, 'A config');
  root.keys('a mapping with "audits"', ['$schema', 'audits', 'defaults', 'baseline', 'out']);
  const options = configOptions(commandOptions);
  const pathAt = (key: string): string | undefined => (root.get(key).given ? root.get(key).text('a path') : undefined);
  const baseline = pathAt('baseline');
  const given = root.get('defaults');
  const defaults = { ...(baseline && { baseline }), ...(given.value ? requestOf(given, options) : {}) };

  const { baseline: flagged, replay, control } = flags;
  const winning = {
    ...flags,
    ...(flagged && { baseline: resolve(flagged) }),
    ...(replay && { replay: resolve(replay) }),
  };

  function requestFor(entry: Field, name: string): AuditRequest {
    const own = Object.entries(requestOf(entry, options, 'name')).filter(([key]) => !Object.hasOwn(winning, key));
    const request = withShared(Object.fromEntries(own), { ...defaults, ...winning });
    // A replayed finding is to be seen, even if it is accepted.
    if (control !== undefined) delete request.baseline;
    const recorded = request.replay && kindNameOf(request.replay) === 'suite' && folderOfAudit(request.replay, name);
    return recorded ? { ...request, replay: recorded } : request;
  }

  const names = new Set<string>();
  const audits = root
    .get('audits')
    .items('a list of audits')
    .map((entry) => {
      entry.keys('an audit, as { name, verifier, spec }');
      const name = entry.get('name').text('a text, in quotes if it is a number');
      if (names.has(name)) entry.get('name').refuse(`Two audits have the name "${name}". Give each its own.`);
      names.add(name);
      return { name, request: () => requestFor(entry, name) };
    });
  const out = control === undefined ? pathAt('out') : undefined;
  return { out: out && (isAbsolute(out) ? out : join(dirname(file), out)), audits };
}

function requestOf(mapping: Field, options: Option[], other?: string): AuditRequest {
  const request: Record<string, unknown> = {};
  for (const key of mapping.keys('a mapping of flags to their values').filter((name) => name !== other)) {
    const field: Field = mapping.get(key);
    const option = options.find((one) => one.name() === key || one.attributeName() === key);
    if (!option)
      field.refuse(
        unknownName(
          'key',
          key,
          options.map((one) => one.name()),
        ),
      );
    if (Object.hasOwn(request, option.attributeName())) field.refuse(`"${key}" is given twice. Remove one.`);
    // `null` takes a default away.
    request[option.attributeName()] = field.value === null ? null : valueFor(option, field);
  }
  return request;
}

/** Reads a value as its flag would. */
export function valueFor(option: Option, field: Field): unknown {
  const { value } = field;
  if (option.isBoolean()) return typeof value === 'boolean' ? value : field.expected('true or false');
  const repeats = isRepeatable(option);
  const pair = ([name, item]: [string, unknown]): string =>
    `${name}${option.name() === 'header' ? ': ' : '='}${typeof item === 'string' ? item : JSON.stringify(item)}`;
  const pairs = isObject(value) ? Object.entries(value).map(pair) : undefined;
  const single = pairs && ['columns', 'labels'].includes(option.name()) ? pairs.join() : value;
  const items = repeats ? (pairs ?? [value].flat()) : [single];
  if (items.length === 0 || items.some((item) => typeof item === 'object')) {
    field.expected(repeats ? 'one value or a list of them' : 'one value, as the flag takes it');
  }
  const texts = items.map((item) => (option.name() === 'header' ? withVariables(String(item), field) : String(item)));
  if (!option.parseArg) return option.variadic ? texts : texts[0];
  try {
    return texts.reduce<unknown>((earlier, text) => option.parseArg?.(text, earlier), undefined);
  } catch (error) {
    if (error instanceof InvalidArgumentError) field.refuse(`"${field.path.at(-1)}" is not valid. ${error.message}`);
    throw error;
  }
}

/** Commander does not record which parsers collect their values, but the help of each such flag says so. */
export function isRepeatable({ variadic, description }: Option): boolean {
  return variadic || /repeat(ed|able)/.test(description);
}

/** A header usually holds a key, which does not belong in a file that is committed. */
function withVariables(text: string, field: Field): string {
  return text.replace(
    /\$\{(\w+)\}/g,
    (_, name: string) => process.env[name] || field.refuse(`The variable ${name} is not set.`),
  );
}
