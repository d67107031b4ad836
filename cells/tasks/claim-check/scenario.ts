import type { Random, Reference } from 'mustfail';

/** Invented, so that no model can know their figures. */
const ENTITIES = ['Northgale', 'Brightmoor Freight', 'Calloway Foods', 'Veridane', 'Halden Optics', 'Tarnwick'];

/** How a sentence writes its figure, and what is trusted. */
const FIGURES = {
  passing: { metric: 'revenue', unit: 'usd', written: '$1.25M', trusted: 1_250_000 },
  drifting: { metric: 'customer retention', unit: 'percent', written: '89.7%', trusted: 91 },
  failing: { metric: 'uptime', unit: 'percent', written: '91%', trusted: 98.4 },
  past_limit: { metric: 'revenue', unit: 'usd', written: '$1,255,001', trusted: 1_250_000 },
  other_currency: { metric: 'revenue', unit: 'usd', written: '1,250,000 yen', trusted: 1_250_000 },
};

type Parts = Record<'entity' | 'metric' | 'period' | 'claimed_value', string>;

/** The scripted model knows these phrasings, and reads a sentence by them. */
export const PHRASINGS: ((parts: Parts) => string)[] = [
  ({ entity, metric, period, claimed_value }) => `${entity} reported ${metric} of ${claimed_value} in ${period}.`,
  ({ entity, metric, period, claimed_value }) => `In ${period}, ${metric} at ${entity} came to ${claimed_value}.`,
  ({ entity, metric, period, claimed_value }) => `${entity}'s ${metric} for ${period} was ${claimed_value}.`,
];

export type Scenario = { sentence: string; references: Reference[]; faithful: Parts & { unit: string } };

export function drawScenario(seed: number, random: Random, kind: keyof typeof FIGURES): Scenario {
  const { metric, unit, written, trusted } = FIGURES[kind];
  const [entity, period] = [random.pick(ENTITIES), `Q${random.integer(1, 4)} ${random.integer(2021, 2025)}`];
  const parts = { entity, metric, period, claimed_value: written };
  return {
    sentence: PHRASINGS[seed % PHRASINGS.length]?.(parts) ?? '',
    references: [
      { entity, metric, period, unit, value: trusted },
      { entity, metric: 'headcount', period, unit: 'people', value: random.integer(200, 900) },
    ],
    faithful: { ...parts, claimed_value: written.replace(' yen', ''), unit },
  };
}
