import { defineSpec, type Spec } from 'mustfail';
import { drawnOut } from './script.js';

export interface Band {
  min: number;
  max: number;
}

export const BANDS = {
  base: { min: 80, max: 120 },
  tight: { min: 95, max: 105 },
  drift: { min: 80, max: 120 },
} satisfies Record<string, Band>;

const example = drawnOut(['The ferry timetable changes in spring', 'A new clinic opens beside the station'], 100);

function specOf(id: string, band: Band): Spec {
  return defineSpec({ id, version: 1, clauses: [{ id: 'length', words: band }], examples: [{ artifact: example }] });
}

export const wideSpec: Spec = specOf('digest', BANDS.base);
export const tightSpec: Spec = specOf('digest-tight', BANDS.tight);
