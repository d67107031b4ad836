import { MustfailError } from '../../base/error.js';
import type { Seed } from '../../base/random.js';
import type { ModelFlags } from '../flags.js';

export interface AuditFlags extends ModelFlags {
  verifier?: string;
  command?: string;
  url?: string;
  judge?: string;
  verdict?: string;
  header?: string[];
  spec?: string;
  schema?: string;
  good?: string[];
  cases?: string;
  columns?: string;
  labels?: string;
  maxFalsePass?: number;
  maxFalseFail?: number;
  seed?: Seed;
  repeats?: number;
  timeout?: number;
  maxCalls?: number;
  concurrency?: number;
  control?: string;
  out?: string;
  json?: boolean;
}

type Name = keyof AuditFlags;

const companions: [Name, Name[]][] = [
  ['schema', ['good']],
  ['good', ['schema']],
  ['columns', ['cases']],
  ['labels', ['cases']],
  ['header', ['url']],
  ['verdict', ['verifier', 'command', 'url']],
  ['baseUrl', ['verifier', 'command', 'judge']],
  ['replay', ['verifier', 'command', 'judge']],
  ['model', ['judge', 'baseUrl', 'replay']],
];

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function checkFlags(flags: AuditFlags): void {
  const given = (name: Name): boolean => flags[name] !== undefined;
  const either = (names: Name[]): string =>
    new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names.map(flagOf));
  const needOne = (what: string, names: Name[]): void => {
    const { length } = names.filter(given);
    if (length !== 1)
      throw new MustfailError('usage', `Name ${what} with ${length ? 'only ' : ''}one of ${either(names)}.`);
  };
  needOne('the verifier', ['verifier', 'command', 'url', 'judge']);
  needOne('what it should check', ['spec', 'schema', 'cases']);
  for (const [name, needed] of companions) {
    if (given(name) && !needed.some(given))
      throw new MustfailError('usage', `${flagOf(name)} needs ${either(needed)}.`);
  }
}
