import type { Plan, Trace } from '../../ledger/types.js';
import { costOf, sumCosts } from '../../recorder/cost.js';
import { priceOf } from '../../recorder/prices.js';
import { MustfailError } from '../base/error.js';

export interface Budget {
  charge(trace: Trace): void;
  /** Why no further run may start, if so. */
  exhausted(): string | undefined;
}

export function createBudget({ model, prices }: Plan, maxCost: number | undefined): Budget {
  if (maxCost === undefined) return { charge: () => {}, exhausted: () => undefined };
  if (!priceOf(model.name, prices)) {
    throw new MustfailError(
      'usage',
      `Model "${model.name}" is unpriced, so --max-cost could not stop it. Give its price in a file, with --prices.`,
    );
  }
  let spent: number | null = 0;
  return {
    charge({ events }) {
      const costs = events.flatMap((event) => (event.type === 'exchange' ? [costOf(event, prices)] : []));
      spent = sumCosts([spent, ...costs]);
    },
    exhausted() {
      if (spent === null) return 'A reply came without its usage, so it is unpriced and --max-cost cannot be kept.';
      if (spent < maxCost) return undefined;
      return `The folder's runs have cost $${spent}, and --max-cost is $${maxCost}. Raise it to resume.`;
    },
  };
}
