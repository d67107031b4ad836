import type Big from 'big.js';

export function placesOf(number: Big): number {
  return Math.max(0, number.c.length - number.e - 1);
}

/** The number with at least `places` decimals, and with commas between its thousands if `grouped`. */
export function spell(number: Big, places: number, grouped: boolean): string {
  const [whole = '', ...fraction] = number.toFixed(Math.max(places, placesOf(number))).split('.');
  return [grouped ? whole.replace(/\B(?=(\d{3})+$)/g, ',') : whole, ...fraction].join('.');
}
