import { defineSpec } from '../../spec/define.js';
import type { Spec } from '../../spec/types.js';
import { driftOf, isName, NAMES, rowsFor, trustedRow } from './references.js';
import { namesAlone, statesValue } from './sentence.js';
import type { Claim, ClaimContext } from './types.js';

let spec: Spec | undefined;

/** What a claim must be to pass. */
export function claimSpec(): Spec {
  spec ??= define();
  return spec;
}

/** When a field is missing, only its own clause fails and the later ones hold. Each can then be broken alone. */
function define(): Spec {
  return defineSpec<Claim, ClaimContext>({
    id: 'claim-check',
    version: 1,
    clauses: [
      { id: 'extracted', at: '/error', equals: null },
      ...NAMES.map((name) => ({ id: `has-${name}`, at: `/${name}`, matches: String.raw`\S` })),
      { id: 'has-value', at: '/claimed_value', schema: { type: 'number' } },
      {
        id: 'value-in-sentence',
        holds: (claim) => typeof claim.claimed_value !== 'number' || statesValue(claim, claim.claimed_value),
        violations: [{ ...good, claimed_value: atLimit.claimed_value }],
      },
      ...(['entity', 'period'] as const).map((name) => ({
        id: `${name}-in-sentence`,
        holds(claim: Claim, { references }: ClaimContext) {
          const known = references.map((row) => row[name]);
          return !isName(claim[name]) || namesAlone(claim.sentence, claim[name], known);
        },
        violations: [{ ...good, sentence: good.sentence.replace(String(good[name]), `another ${name}`) }],
      })),
      {
        id: 'has-reference',
        holds: (claim, facts) => !NAMES.every((name) => isName(claim[name])) || rowsFor(claim, facts).length > 0,
        violations: [{ ...good, sentence: good.sentence.replace('revenue', 'profit'), metric: 'profit' }],
      },
      {
        id: 'references-agree',
        holds: (claim, facts) => rowsFor(claim, facts).length === 0 || trustedRow(claim, facts) !== undefined,
        violations: [{ artifact: good, context: conflicting }],
      },
      {
        id: 'within-limit',
        holds(claim, facts) {
          const row = trustedRow(claim, facts);
          return (
            !row || typeof claim.claimed_value !== 'number' || driftOf(claim.claimed_value, row).lte(row.passWithin)
          );
        },
        violations: pastLimit,
      },
    ],
    examples: [good, atLimit].map((artifact) => ({ artifact, context })),
  });
}

const names = { entity: 'Larchfield', metric: 'revenue', period: 'Q2 2023', unit: 'usd' };
const row = { ...names, value: 840_000, passWithin: 5000, reviewWithin: 50_000 };

const context: ClaimContext = { references: [row] };
const conflicting: ClaimContext = { references: [row, { ...row, value: 910_000 }] };

/** A claim that is faithfully extracted, and so good or bad by its value alone. */
function claiming(value: number): Claim {
  const sentence = `Larchfield had revenue of $${value.toLocaleString('en-US')} in Q2 2023.`;
  return { sentence, error: null, ...names, claimed_value: value };
}

const good: Claim = claiming(row.value);
const atLimit: Claim = claiming(row.value + row.passWithin);
const pastLimit: Claim[] = [1, -1].map((side) => claiming(row.value + side * (row.passWithin + 1)));
