import { GATE_SIDE } from '../figures/shares.js';
import { type Figures, type Ledger, MODEL_SIDE } from '../figures/types.js';
import type { Problem } from './types.js';

const COUNTS = ['n', ...GATE_SIDE, ...MODEL_SIDE, 'errors', 'missed'] as const;

/** How a ledger contradicts itself, which is all that can be checked without its traces. */
export function incoherences({ cells, total, runs }: Ledger): Problem[] {
  const ofCells = cells.flatMap((figures) => {
    const { cell, frameworks, n } = figures;
    const listed = runs.filter((run) => run.cell === cell).length;
    return [
      ...impossible(figures),
      ...(frameworks.length > 0 ? unsummed(figures, frameworks, 'frameworks') : []),
      ...(listed === n ? [] : [`n is ${n}, but the ledger lists ${listed} of its runs.`]),
    ].map((message) => ({ cell, message }));
  });
  return [
    ...ofCells,
    ...Array.from(unsummed(total, cells, 'cells'), (message) => ({ message: `The total's ${message}` })),
  ];
}

function* impossible(figures: Figures): Iterable<string> {
  const { n, measured, claimsVerified, saysVerified, saysDelivered, shippedWrong, delivered, missed } = figures;
  const sum = (counts: object): number => Object.values(counts).reduce((all, each) => all + each, 0);
  const bounds: [string, number | null, string, number | null][] = [
    ...COUNTS.map((name): (typeof bounds)[number] => [name, figures[name], 'n', n]),
    ...['n' as const, ...GATE_SIDE].flatMap((name): typeof bounds => [
      [`measured.${name}`, measured[name], name, figures[name]],
      [`measured.${name}`, measured[name], 'measured.n', measured.n],
      [
        `${name} less measured.${name}`,
        (figures[name] ?? 0) - (measured[name] ?? 0),
        'n less measured.n',
        n - measured.n,
      ],
    ]),
    ['claimsVerified', claimsVerified, 'saysVerified', saysVerified],
    ['claimsVerified', claimsVerified, 'saysDelivered', saysDelivered],
    ['shippedWrong', shippedWrong, 'delivered', delivered],
    ['missed', missed, 'measured.n', measured.n],
    ['the sum of measured.guards', sum(measured.guards), 'measured.n', measured.n],
  ];
  for (const [part, value, whole, most] of bounds) {
    if (value !== null && most !== null && value > most) yield `${part} is ${value}, but ${whole} is only ${most}.`;
  }
}

function* unsummed(whole: Figures, parts: readonly Figures[], noun: string): Iterable<string> {
  const counts = (figures: Figures): Map<string, number | null | undefined> =>
    new Map([
      ...COUNTS.map((name) => [name, figures[name]] as const),
      ...GATE_SIDE.map((name) => [`measured.${name}`, figures.measured[name]] as const),
      ...Object.entries(figures.measured.guards).map(([name, count]) => [`measured.guards.${name}`, count] as const),
    ]);
  const [own, each] = [counts(whole), parts.map(counts)];
  for (const name of new Set([own, ...each].flatMap((side) => [...side.keys()]))) {
    if (own.get(name) === null) continue;
    const [stated, sum] = [own.get(name) ?? 0, each.reduce((all, part) => all + (part.get(name) ?? 0), 0)];
    if (stated !== sum) yield `${name} is ${stated}, but its ${noun} add up to ${sum}.`;
  }
}
