import { COLUMNS, specOfCases } from '../../audit/cases.js';
import { MustfailError } from '../../base/error.js';
import { unknownName } from '../../base/nearest.js';
import { loadSpec } from '../../spec/load.js';
import { specOfSchema } from '../../spec/of-schema.js';
import type { Spec } from '../../spec/types.js';
import type { AuditFlags } from './flags.js';

export async function specOf({ spec, schema, good = [], cases, columns, labels }: AuditFlags): Promise<Spec> {
  if (schema !== undefined) return specOfSchema(schema, good);
  if (cases === undefined) return loadSpec(spec as string);
  const words = pairsOf('--labels', labels, ['pass', 'fail']);
  const wordsFor = (label: string): string[] => words.filter(([name]) => name === label).map(([, word]) => word);
  return specOfCases(cases, {
    columns: Object.fromEntries(pairsOf('--columns', columns, COLUMNS)),
    labels: { pass: wordsFor('pass'), fail: wordsFor('fail') },
  });
}

function pairsOf(flag: string, text: string | undefined, names: readonly string[]): [string, string][] {
  return (text?.split(',') ?? []).map((pair) => {
    const [, name = '', value] = /^\s*(\w+)\s*=\s*(\S.*)$/.exec(pair) ?? [];
    if (value === undefined) throw new MustfailError('usage', `${flag} takes pairs such as ${names[0]}=yours.`);
    if (!names.includes(name)) throw new MustfailError('usage', `${flag}: ${unknownName('name', name, names)}`);
    return [name, value.trim()];
  });
}
