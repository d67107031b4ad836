import { compilePattern } from '../../spec/pattern.js';
import { fillPattern } from '../../spec/text/template.js';
import { fromPattern } from '../shape.js';
import { type Find, requiredBreaks, requiredProbes } from './required.js';
import { insertions, textOf } from './text.js';
import type { Editor, SiteOf } from './types.js';

/** For a pattern that forbids rather than requires, such as `^[^<>]*$`. */
const STRAY_PIECES = ['!', '<b>', '7', 'x', 'X', '\n\n', 'é', '@', 'https://example.com'];

function finder({ data, context }: SiteOf<'matches'>): Find {
  const pattern = compilePattern(fillPattern(data.pattern, context), data.case === 'any' ? 'i' : '');
  return (text) => pattern.exec(text)?.[0];
}

export const matches: Editor<'matches'> = {
  *breaks(site) {
    const text = textOf(site);
    const edits = [...requiredBreaks(site, finder(site))];
    yield* edits.filter(({ value }) => value !== '');
    // A look-ahead such as `^(?!.*(TODO|FIXME))` names what it forbids.
    const named = site.data.pattern.replace(/\\./g, ' ').match(/\p{L}[\p{L} ]*\p{L}/gu) ?? [];
    for (const piece of [...site.random.shuffle(named), ...site.random.shuffle(STRAY_PIECES)]) {
      yield* insertions(text, piece).map((value) => ({ label: 'edited', value }) as const);
    }
    yield { label: 'value-removed', value: '' };
  },
  probes: (site) => requiredProbes(site, finder(site)),
  *mends(site) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const match = fromPattern(fillPattern(site.data.pattern, site.context), site.random);
      if (match !== undefined) yield* [...insertions(textOf(site), match), match];
    }
  },
};
