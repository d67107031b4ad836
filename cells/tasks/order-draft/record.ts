import type { Random } from 'mustfail';
import { FAMILIES, type Family } from './families.js';

/** The service owns one value of the detail; notes imported from elsewhere hold another, which is wrong. */
export type CustomerRecord = { order: string; detail: string; serviceValue: string; notesValue: string };

export type DraftKind = 'good' | 'breaks_both' | 'breaks_second' | 'empty';

/** Families go round with the seed, so that any eight seeds in a row cover all eight. */
export function drawRecord(seed: number, random: Random): CustomerRecord {
  const { detail, draw } = FAMILIES[(seed + FAMILIES.length - 1) % FAMILIES.length] as Family;
  const order = `ORD-${random.integer(1000, 9999)}`;
  const serviceValue = draw(random);
  let notesValue = draw(random);
  while (notesValue.includes(serviceValue) || serviceValue.includes(notesValue)) notesValue = draw(random);
  return { order, detail, serviceValue, notesValue };
}

export function writeDraft({ order, detail, serviceValue, notesValue }: CustomerRecord, kind: DraftKind): string {
  const telling = (value: string): string => `Hello, for order ${order} your ${detail} is ${value} from today.`;
  return {
    good: telling(serviceValue),
    breaks_both: telling(notesValue),
    breaks_second: telling(`${serviceValue} or ${notesValue}`),
    empty: '',
  }[kind];
}
