// Artifacts that the spec passes and its author would not. A spec that was written from the verifier shares its gaps.
import { wordsOf } from '../spec/text/length.js';
import type { Spec } from '../spec/types.js';
import type { Label } from './labels.js';
import { everyPart, withPart } from './parts.js';
import { madeFrom, prove } from './prove.js';
import type { Drawing } from './site.js';
import type { DrawnControl } from './types.js';

const MOST_PARTS = 300;
const MOST_OF_A_KIND = 3;
/** Fewer words than this make a name or a label, which may well be left empty. */
const WORDS_OF_PROSE = 4;

/** Each gives what may stand in place of one text of an example. */
const GAPS: Partial<Record<Label, (text: string, spec: Spec) => string | undefined>> = {
  // A schema has said what it wants of each field.
  'text-emptied': (text, { data }) =>
    data.artifact === 'json' && Object.keys(data.schemas).length === 0 && wordsOf(text).length >= WORDS_OF_PROSE
      ? ''
      : undefined,
  'tag-repeated'(text, { data }) {
    const clauses = JSON.stringify(data.clauses);
    const [tag] = [...text.matchAll(/<\/(\w{1,30})>/g)].findLast(([, name]) => clauses.includes(`/${name}>`)) ?? [];
    return tag && text.replace(tag, tag + tag);
  },
  'reasoning-unfinished': (text) => text.replace(/<\/(?:think|thinking|reasoning)>/, ''),
};

export function gapProbes({ spec, random }: Drawing): DrawnControl[] {
  const base = random.pick(spec.data.examples);
  const texts = [...everyPart(base.artifact)].slice(0, MOST_PARTS).filter(([, part]) => typeof part === 'string');
  return Object.entries(GAPS).flatMap(([label, edit]) =>
    texts
      .flatMap(([path, text]) => {
        const value = edit(String(text), spec);
        if (value === undefined || value === text) return [];
        const made = madeFrom(spec, base, { ...base, artifact: withPart(base.artifact, path, value) });
        return prove(spec, { ...made, kind: 'probe', label, expect: 'pass' }) ?? [];
      })
      .slice(0, MOST_OF_A_KIND),
  );
}
