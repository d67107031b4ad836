import type { Plan, Trace } from '../../ledger/types.js';
import { costOf, sumCosts } from '../../recorder/cost.js';
import { priceOf } from '../../recorder/prices.js';
import { readReply } from '../../recorder/read.js';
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
      for (const event of events) {
        if (event.type !== 'exchange') continue;
        const cost = costOf(event, prices);
        // A stream that broke before its usage can never be priced, and must not keep the folder from resuming.
        if (cost !== null || !['cut_off', 'failed'].includes(readReply(event).stop)) spent = sumCosts([spent, cost]);
      }
    },
    exhausted() {
      if (spent === null) return 'A reply came without its usage, so it is unpriced and --max-cost cannot be kept.';
      if (spent < maxCost) return undefined;
      return `The folder's runs have cost $${spent}, and --max-cost is $${maxCost}. Raise it to resume.`;
    },
  };
}
