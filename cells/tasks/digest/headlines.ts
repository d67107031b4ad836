import type { Random } from 'mustfail';

/** Invented, so that no model can have read the story behind one. */
const HEADLINES = [
  'City council approves a night bus line to the harbour',
  'Late frost damages a third of the valley apple crop',
  'University lab doubles the life of a sodium battery',
  'Regional airport reopens its runway after six weeks',
  'Public library lends more tools than films for the first time',
  'Water company finds the leak that drained the north reservoir',
  'Second-division club wins the cup on penalties',
  'Museum returns twelve bronze masks to their makers',
  'Rail strike is called off after overnight talks',
  'Otters are seen in the river for the first time in decades',
  'Bakery chain recalls bread over an unlisted allergen',
  'Schools will start an hour later from next autumn',
];

export function drawHeadlines(random: Random): string[] {
  return random.shuffle(HEADLINES).slice(0, 5);
}
