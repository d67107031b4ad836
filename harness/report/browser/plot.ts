import { percent } from '../../base/printable.js';
import type { Figure } from '../page.js';
import { element } from './dom.js';

/** An effect with its interval, over the band that noise alone could reach. */
export function plotOf({ value, low, high, noise }: NonNullable<Figure['plot']>): HTMLElement {
  const part = (name: string, from: number, to: number): HTMLElement => {
    const made = element('span', { class: name });
    // The page's policy forbids a style attribute, but not this.
    made.style.left = `${50 + 50 * from}%`;
    made.style.width = `${50 * (to - from)}%`;
    return made;
  };
  const label = `${percent(value)}, from ${percent(low)} to ${percent(high)}; noise up to ${percent(noise)}`;
  const parts = [part('band', -noise, noise), part('interval', low, high), part('dot', value, value)];
  return element('span', { class: 'plot', role: 'img', 'aria-label': label }, ...parts);
}
