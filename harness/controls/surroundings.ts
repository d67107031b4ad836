import { UNSPACED } from '../spec/text/find.js';
import type { Clause, Example } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import { fillerFor, LONG, longTexts } from './edits/padding.js';
import { insertedAt, joined, splitAt, textOf } from './edits/text.js';
import type { Edit, Site } from './edits/types.js';
import type { Label } from './labels.js';
import { probeOf } from './probes.js';
import { untilSlow } from './schema/prover.js';
import { type Drawing, pathsOf, siteOf } from './site.js';
import type { DrawnControl } from './types.js';

const WITH_COMMAS = 'That, in short, is all.';
const EXAMPLES_RESPELT = 20;

/**
 * Good artifacts as they may also be written: with more text around what a clause requires, and with that in another
 * spelling. Each text of the artifact is surrounded once, however many clauses are about it.
 */
export function surroundingProbes(drawing: Drawing): DrawnControl[] {
  const { clauses, data } = drawing.spec;
  const examples = drawing.random.shuffle(data.examples).slice(0, EXAMPLES_RESPELT);
  const requiring = clauses.filter((clause) => editorOf(clause.data)?.requiresText);
  const oneAText = requiring.filter(({ data }, index) => requiring.findIndex((it) => it.data.at === data.at) === index);
  return [
    ...oneAText.flatMap((clause) => firstOfEach(drawing, clause, examples.slice(0, 3), surrounded)),
    ...clauses.flatMap((clause) => respellings(drawing, clause, examples)),
  ];
}

export function respellings(drawing: Drawing, clause: Clause, bases: Example[]): DrawnControl[] {
  const respelt = editorOf(clause.data)?.respelt;
  return respelt ? firstOfEach(drawing, clause, bases, respelt) : [];
}

/** For each label, the first edit that the spec accepts. */
function firstOfEach(
  drawing: Drawing,
  clause: Clause,
  bases: Example[],
  editsOf: (site: Site) => Iterable<Edit>,
): DrawnControl[] {
  const found = new Map<Label, DrawnControl>();
  for (const base of bases) {
    for (const path of pathsOf(clause, base).slice(0, 1)) {
      const site = siteOf(drawing, clause, base, path);
      for (const edit of untilSlow(editsOf(site))) {
        const [control] =
          found.has(edit.label) || edit.value === site.value ? [] : probeOf(drawing, clause, base, site, edit);
        if (control) found.set(edit.label, control);
      }
    }
  }
  return [...found.values()];
}

/** Where a pattern is anchored at an end, the new text goes just inside that end. */
function* surrounded(site: Site): Generator<Edit> {
  const text = textOf(site);
  // A text with no spaces is a code or a name, which nobody writes prose around.
  if (!text.includes(' ') && !UNSPACED.test(text)) return;
  const sentence = fillerFor(site, text)(4, 'words');
  const sides = [
    [[0, 0.1, 0.3], 'long-good', 'commas-before', 'lines-before'],
    [[1, 0.8, 0.6], 'long-after', 'commas-after', 'lines-after'],
  ] as const;
  for (const [shares, long, commas, lines] of sides) {
    const fits = (candidate: string): boolean => site.holds(candidate) && site.fits(candidate);
    const share = shares.find((at) => fits(insertedAt(text, at, sentence)));
    if (share === undefined) continue;
    const value = [...longTexts(site, LONG.audit, (grown) => grown(share))].at(-1);
    if (value !== undefined) yield { label: long, value, expect: 'pass' };
    const [before, after] = share === 0 ? ['', text] : share === 1 ? [text, ''] : splitAt(text, share);
    const inLines = [before, `${sentence}\n${sentence}`, after].filter((piece) => piece !== '').join('\n\n');
    const edits = [
      [commas, joined(before, WITH_COMMAS, after)],
      [lines, inLines],
    ] as const;
    for (const [label, good] of edits) if (fits(good)) yield { label, value: good, expect: 'pass' };
  }
}
