import { findText } from '../../spec/text/find.js';
import { fillText } from '../../spec/text/template.js';
import { innerMisses } from './near-misses.js';
import { type Find, requiredBreaks, requiredProbes } from './required.js';
import { insertions, replaceFound, textOf } from './text.js';
import type { Editor, SiteOf } from './types.js';

/** Finds the text under its widest reading, so that an edit leaves no copy that some verifier would count. */
function finder({ data, context }: SiteOf<'contains'>): Find {
  const sought = fillText(data.text, context);
  return (text) => findText(text, sought, data) ?? findText(text, sought, { ...data, case: data.case ?? 'any' });
}

export const contains: Editor<'contains'> = {
  requiresText: true,
  breaks: (site) => requiredBreaks(site, finder(site)),
  *probes(site) {
    const [text, find] = [textOf(site), finder(site)];
    yield* requiredProbes(site, find);
    for (const miss of site.depth === 'audit' ? innerMisses(find(text) ?? '', site.random) : []) {
      yield { label: 'inner-changed', value: replaceFound(text, find, () => miss) };
    }
  },
  *mends(site) {
    const required = fillText(site.data.text, site.context);
    // A draft that lacks the right value often has a wrong one in its place.
    for (const span of site.offending()) yield textOf(site).replaceAll(span, () => required);
    yield* insertions(textOf(site), required);
  },
};
