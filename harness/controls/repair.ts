import type { Clause, Example } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import { brokenBy, type Drawing, mendingTurn, pathsOf, siteOf } from './site.js';

/** The artifact edited until it breaks no clause, or none but `aim`. `undefined` if that cannot be done. */
export function repair(drawing: Drawing, example: Example, aim?: Clause): Example | undefined {
  const { spec } = drawing;
  let current = example;
  for (let round = 0; round < 4; round++) {
    const broken = brokenBy(spec, current);
    const others = spec.clauses.filter(({ id }) => id !== aim?.id && broken.includes(id));
    if (others.length === 0) return aim === undefined || broken.includes(aim.id) ? current : undefined;
    const before = current;
    for (const clause of others.sort((a, b) => mendingTurn(a) - mendingTurn(b)))
      current = mend(drawing, clause, current, aim);
    if (current === before) break;
  }
  return undefined;
}

function mend(drawing: Drawing, clause: Clause, start: Example, aim: Clause | undefined): Example {
  const editor = editorOf(clause.data);
  if (editor === undefined) return start;
  let example = start;
  for (const path of pathsOf(clause, start)) {
    const site = siteOf(drawing, clause, example, path, aim);
    if (site.holds(site.value)) continue;
    for (const value of editor.mends(site)) {
      if (!site.holds(value) || !site.keeps(value)) continue;
      example = site.put(value);
      break;
    }
  }
  return example;
}
