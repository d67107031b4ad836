// What every audit over a data set takes from its request, whatever the golds are.
import { basename, relative } from 'node:path';
import type { AnyInput } from '../../audit/request.js';
import type { AuditPlan } from '../../audit/types.js';
import { sourceOf } from '../../audit/verifier-code.js';
import { createRandom } from '../../base/random.js';
import { checkCount, checkUsage } from '../../base/usage.js';
import { type Row, survey } from './rows.js';
import { PLACE } from './templates.js';
import type { Reach } from './types.js';

/** Checks the options, and reads the file once. */
export async function requested(input: AnyInput, { seed, control }: AuditPlan, given?: AsyncGenerator<Row[]>) {
  const { dataset: file, gold, template = null, rows = null } = input;
  checkUsage(typeof file === 'string' && typeof gold === 'string', 'Give the data set and its gold column as texts.');
  checkUsage(template?.includes(PLACE) !== false, `The template needs ${PLACE}, as in --template 'Answer: ${PLACE}'.`);
  if (rows !== null) checkCount('rows', rows);
  const found = await survey(file, gold, createRandom(seed, 'sample of rows'), given);
  const row = Number(/^row-(\d+)$/.exec(control ?? 'row-1')?.[1]);
  const isRow = given !== undefined || (row >= 1 && row <= found.rows);
  checkUsage(isRow, `A data set's controls are its rows, from row-1 to row-${found.rows}.`);
  return {
    found,
    name: basename(file),
    gold,
    // A shell gives no line break for the \n that people type. \boxed and \neq must stay as they are.
    template: template?.replace(/\\n(?![a-z]{1,4}\b(?!:))/g, '\n') ?? null,
    bind: overridesOf(input.bind),
    rows,
  };
}

export function reachOf({ verifier, command, url }: AnyInput): Reach {
  if (typeof verifier === 'function') return { kind: 'function' };
  if (verifier === undefined) return { kind: command !== undefined ? 'command' : url !== undefined ? 'url' : 'judge' };
  const [, file = verifier, name = ''] = /^(.+)#([^#/\\.]*)$/.exec(verifier) ?? [];
  return { kind: 'module', file: relative('.', file), name };
}

/** Text that may show the template: the grader's source, and the tags in a row. */
export function hintsOf({ cells }: Row, input: AnyInput): string {
  const tags = JSON.stringify(cells).match(/<\/\w+>/g) ?? [];
  return `${sourceOf(input)}\n${tags.join('')}`;
}

function overridesOf(bind: AnyInput['bind'] = []): Record<string, string> {
  const pairs = [bind].flat().flatMap((each) => String(each).split(','));
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, source] = /^([^=\s]+)\s*=\s*(\S.*)$/.exec(pair.trim()) ?? [];
      checkUsage(source !== undefined, `--bind takes NAME=SOURCE, as in --bind reference=gold, but got "${pair}".`);
      return [name, source];
    }),
  );
}
