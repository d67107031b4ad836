import { sameShapeText } from '../shape.js';
import { nearMisses } from './near-misses.js';
import { otherCase, replaceFound, textOf } from './text.js';
import type { Edit, Site } from './types.js';

/** Finds the text that satisfies a clause which requires one. */
export type Find = (text: string) => string | undefined;

export function* requiredBreaks(site: Site<unknown>, find: Find): Generator<Edit> {
  const replaced = (by: (found: string) => string): string => replaceFound(textOf(site), find, by);
  const another = (): Edit => ({
    label: 'value-replaced',
    value: replaced((found) => sameShapeText(found, site.random)),
  });
  const removed = (): Edit => ({ label: 'value-removed', value: replaced(() => '') });
  for (const edit of [another, removed, another, another]) yield edit();
  yield* missesOf(site, find).map(({ value }): Edit => ({ label: 'value-replaced', value }));
}

export function* requiredProbes(site: Site<unknown>, find: Find): Generator<Edit> {
  const text = textOf(site);
  const misses = missesOf(site, find);
  // A verifier that notices a changed character nearly always notices a dropped one, so a gate saves those calls.
  const dropping = site.depth === 'audit' || misses.slice(0, 2).some(({ value }) => site.holds(value ?? null));
  yield* misses.filter(({ label }) => dropping || !label.endsWith('dropped'));
  yield { label: 'value-removed', value: replaceFound(text, find, () => '') };
  const found = find(text) ?? '';
  const recased = text.replaceAll(found, () => otherCase(found, site.depth));
  if (recased !== text) yield { label: 'case-changed', value: recased, expect: 'either', neighbour: text };
}

function missesOf(site: Site<unknown>, find: Find): Edit[] {
  const text = textOf(site);
  const found = find(text);
  if (!found) return [];
  return nearMisses(found, site.random).map(([label, miss]) => ({
    label,
    value: text
      .split(found)
      .map((rest) => replaceFound(rest, find, () => miss))
      .join(miss),
  }));
}
