// The ways to call a grader of code, which wants a row's tests where others want its gold.

import { jsonText } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import type { Callee } from '../../verifiers/conventions/types.js';
import type { Argument, ArgumentSource, Binding, Columns } from '../../verifiers/python/binding.js';
import { waysToCall } from '../dataset/guesses.js';
import type { Reach } from '../dataset/types.js';
import { TESTS } from './row-parts.js';

const MAX_TEST_COLUMNS = 3;
const WHOLE_ROW = /^(problem|task|sample|doc)s?$/;
const SECONDS = '10';

/** The likeliest first. `null` calls it as any verifier is called. */
export function bindingsFor(reach: Reach, callee: Omit<Callee, 'signature' | 'name'>): (Binding | null)[] {
  const { columns, overrides } = callee;
  // Only one parameter that nothing fits is given the gold, so the others get it here, to be replaced below.
  const parameters = reach.kind === 'python' ? reach.signature.parameters : [];
  const open = parameters.filter(({ name, required }) => required && !(name in columns.sample));
  const spare = open.filter(({ name }) => /timeout/.test(name) || (TESTS.test(name) && open.length > 2));
  const { bindings, guesses, departures } = waysToCall(reach, {
    ...callee,
    overrides: { ...Object.fromEntries(spare.map(({ name }) => [name, 'gold'])), ...overrides },
  });
  const all = [...bindings, ...guesses, ...departures].flatMap((each) =>
    each ? withTests(each, columns, overrides) : [null],
  );
  return groupsOf(all, (each) => JSON.stringify(each)).map(([first]) => first);
}

function withTests(binding: Binding, { sample, gold }: Columns, overrides: Record<string, string>): Binding[] {
  const isGold = ({ source, name }: Argument): boolean =>
    source.from === 'column' && source.path.join() === gold.join() && name !== gold.at(-1) && !(name in overrides);
  const replacing = (holds: (argument: Argument) => boolean, source: ArgumentSource, within = binding): Binding => ({
    ...within,
    arguments: within.arguments.map((each) => (holds(each) ? { ...each, source } : each)),
  });
  const timed = replacing((each) => isGold(each) && /timeout/.test(each.name), { from: 'constant', json: SECONDS });
  const columns = testColumns(sample).filter((path) => path.join() !== gold.join());
  const tested = columns.map((path) => replacing(isGold, { from: 'column', path }, timed));
  const isRow = ({ name }: Argument): boolean => WHOLE_ROW.test(name) && !(name in overrides);
  const asksForTests = timed.arguments.some((each) => isGold(each) && TESTS.test(each.name));
  return [...(asksForTests ? [...tested, timed] : [timed, ...tested]), replacing(isRow, { from: 'row' }, timed)];
}

/** The fullest first, since a data set may also have a column of set-up code or of a few public tests. */
function testColumns(sample: Columns['sample']): string[][] {
  const cells = Object.entries(sample).flatMap(([key, cell]): [string[], Json][] => {
    const inner = cell && typeof cell === 'object' && !Array.isArray(cell) ? Object.entries(cell) : [];
    return [[[key], cell], ...inner.map(([name, each]): [string[], Json] => [[key, name], each])];
  });
  const sizeOf = (cell: Json): number => jsonText(cell).length;
  return cells
    .filter(([path]) => TESTS.test(path.at(-1) as string))
    .sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]))
    .slice(0, MAX_TEST_COLUMNS)
    .map(([path]) => path);
}
