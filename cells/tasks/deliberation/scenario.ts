import type { Random } from 'mustfail';

const TRIALS = [
  { change: 'new cache', figure: 'median latency', unit: 'ms', rival: 'Traffic was lower than usual' },
  { change: 'shorter form', figure: 'sign-up time', unit: 'seconds', rival: 'Most visitors were returning ones' },
  { change: 'new route', figure: 'delivery time', unit: 'minutes', rival: 'The schools were on holiday' },
  { change: 'new filter', figure: 'water use', unit: 'litres a day', rival: 'One machine was switched off' },
];

/** Evidence that suggests an answer without proving it, so that a sound answer needs a caveat. */
export function drawTrial(random: Random): { question: string; evidence: string[] } {
  const { change, figure, unit, rival } = random.pick(TRIALS);
  const [before, after] = [random.integer(70, 99), random.integer(40, 60)];
  return {
    question: `Did the ${change} reduce ${figure}?`,
    evidence: [
      `With the ${change}, ${figure} fell from ${before} to ${after} ${unit}.`,
      `The trial ran for ${random.integer(3, 9)} days.`,
      `${rival} during the trial.`,
    ],
  };
}
