// The words in which people and judges give a verdict, or choose between two answers.
import { MustfailError } from '../base/error.js';
import { unknownName } from '../base/nearest.js';

export type Label = 'pass' | 'fail';
export type Choice = 'a' | 'b' | 'tie';

/** The user's own words, which come before the usual ones. */
export type Labels = Partial<Record<Label | Choice, string[]>>;

const USUAL: Labels = {
  pass: ['pass', 'passed', 'true', 'yes', 'y', '1', 'good', 'valid', 'ok', 'correct'],
  fail: ['fail', 'failed', 'false', 'no', 'n', '0', 'bad', 'invalid', 'incorrect'],
  a: ['a', '1', 'first', 'left', 'a>b', 'a>>b', 'b<a'],
  b: ['b', '2', 'second', 'right', 'b>a', 'b>>a', 'a<b'],
  tie: ['tie', 'tied', 'draw', 'equal', 'same', 'both', 'neither', 'c', 'a=b', 'tiebothbad'],
};

/** Reads `--labels`. */
export function labelsOf(text: string | undefined, names: readonly (Label | Choice)[]): Labels {
  const words = assignmentsOf('--labels', text, names);
  return Object.fromEntries(names.map((name) => [name, words.flatMap(([of, word]) => (of === name ? word : []))]));
}

/** Reads the value of a flag such as `artifact=reply,expect=label`. */
export function assignmentsOf(flag: string, text: string | undefined, names: readonly string[]): [string, string][] {
  return (text?.split(',') ?? []).map((pair) => {
    const [, name = '', value] = /^\s*(\w+)\s*=\s*(\S.*)$/.exec(pair) ?? [];
    if (value === undefined) throw new MustfailError('usage', `${flag} takes pairs such as ${names[0]}=yours.`);
    if (!names.includes(name)) throw new MustfailError('usage', `${flag}: ${unknownName('name', name, names)}`);
    return [name, value.trim()];
  });
}

export function labelIn(text: string, own: Labels = {}): Label | undefined {
  return named(['pass', 'fail'], own, text) ?? named(['pass', 'fail'], USUAL, text);
}

/** It also reads such spellings as `[[A]]`, `Output (b)` and `model_a`. */
export function choiceIn(text: string, own: Labels = {}): Choice | undefined {
  const bare = folded(text)
    .replace(/[\s_()[\]*"']/g, '')
    .replace(/^(?:output|response|answer|assistant|model|option|candidate)/, '');
  return named(['a', 'b', 'tie'], own, text) ?? named(['a', 'b', 'tie'], USUAL, bare);
}

/** A score as a cell or a reply writes it, with a point or a decimal comma. */
export function numberIn(text: string): number | undefined {
  const written = text.normalize('NFKC').trim();
  return /^[-+]?\d{1,15}(?:\.\d+|,\d{1,2})?$/.test(written) ? Number(written.replace(',', '.')) : undefined;
}

function named<Name extends keyof Labels>(names: Name[], words: Labels, text: string): Name | undefined {
  return names.find((name) => words[name]?.map(folded).includes(folded(text)));
}

function folded(word: string): string {
  return word
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/(?<=^[012])[.,]0+$|\.$/, '');
}
