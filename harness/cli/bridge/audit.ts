import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { audit } from '../../audit/audit.js';
import { type AnyInput, checkRequest } from '../../audit/request.js';
import type { AuditReport } from '../../audit/types.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { checkUsage } from '../../base/usage.js';
import { viewOf } from '../../report/audit/reporter.js';
import { renderAudit } from '../../report/audit/text.js';
import { renderHtml } from '../../report/formats/html.js';
import { Field } from '../../spec/definition/field.js';
import { isRepeatable, valueFor } from '../audit-config.js';
import { auditCommand } from '../commands/audit.js';
import { type ClientOptions, inPythonWords, optionsOf, snakeCase } from './options.js';

/** Python removes `folder` after the audit. The rows that it was given in memory are there, as `OPTION.jsonl`. */
export interface Auditing extends ClientOptions {
  folder: string;
}

export async function auditForClient(
  given: Auditing,
  signal: AbortSignal,
): Promise<{ report: AuditReport; text: string; html: string }> {
  const input: AnyInput = await optionsOf(given, readAsFlag(given.folder));
  inPythonWords(() => checkRequest(input));
  const report = await audit({ ...input, signal });
  const replay = {
    how: 'add the options',
    of: (control: string) => `seed=${JSON.stringify(report.seed)}, control=${JSON.stringify(control)}`,
  };
  // The list of calls is made from an audit's folder, which a notebook seldom has. So no finding links to it.
  const overview = { layers: [], tables: [], list: { title: '', noun: '', header: [], items: [] } };
  const view = viewOf(report, replay);
  const entries = view.entries.map(({ link: _link, ...entry }) => entry);
  const html = await renderHtml(async () => ({ ...view, entries, overview }));
  return { report, text: renderAudit(report, replay), html };
}

/** A value is read by its flag's own parser, as in a config file, so that Python takes just what the command takes. */
function readAsFlag(folder: string): (name: string, value: Json) => unknown {
  const program = new Command();
  auditCommand(program);
  const flags = program.commands.flatMap(({ options }) => options);
  return (name, value) => {
    const flag = flags.find((one) => one.attributeName() === name);
    if (!flag) return undefined;
    const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
    if (isEmpty && isRepeatable(flag)) return false;
    checkUsage(!isEmpty, `${snakeCase(name)} is empty.`);
    const given = flag.flags.includes('<file') ? inFiles(value, join(folder, snakeCase(name)), flag.variadic) : value;
    try {
      return valueFor(flag, new Field(given, { folder: '.', placeOf: () => 'audit' }, [snakeCase(name)]));
    } catch (error) {
      throw new MustfailError('usage', messageOf(error));
    }
  };
}

/** A dictionary in place of a file becomes one. Where the flag takes many files, so does each of a list. */
function inFiles(value: Json, stem: string, takesMany: boolean): Json {
  const written = (file: string, text: string): string => {
    writeFileSync(file, text);
    return file;
  };
  if (isObject(value)) return written(`${stem}.json`, jsonText(value));
  if (!takesMany || value !== `${stem}.jsonl`) return value;
  const lines = readFileSync(value, 'utf8').trimEnd().split('\n');
  return lines.map((line, index) => written(`${stem}-${index + 1}.json`, line));
}
