import type { Layer, Query } from '../page.js';
import { changed } from './address.js';
import { element } from './dom.js';
import { tableOf } from './table.js';
import type { View } from './view.js';

export function heatView(layers: Layer[]): View {
  const buttons = layers.map(({ title }, index) => {
    const button = element('button', { type: 'button' }, title);
    button.addEventListener('click', () => location.replace(changed({ show: index === 0 ? '' : title })));
    return button;
  });
  const map = element('div');
  const choices = element('div', { class: 'choices', role: 'group', 'aria-label': 'Figure to show' }, ...buttons);
  let shown: Layer | undefined;

  function update({ show = '' }: Query): void {
    const layer = layers.find(({ title }) => title === show) ?? layers[0];
    if (!layer || layer === shown) return;
    shown = layer;
    for (const [index, button] of buttons.entries()) button.setAttribute('aria-pressed', `${layers[index] === layer}`);
    map.className = `heat ${layer.harmful ? 'harmful' : 'neutral'}`;
    const legend = `${layer.legend} Choose a figure to see what is behind it.`;
    map.replaceChildren(tableOf(layer, show), element('p', { class: 'quiet legend' }, legend));
  }
  return { node: element('section', { id: 'heat', 'aria-label': 'Heat map' }, choices, map), update };
}
