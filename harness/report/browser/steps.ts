import type { Block, Step } from '../page.js';
import { hrefOf } from './address.js';
import { element, sign } from './dom.js';

export function stepOf(tag: 'li' | 'article', { title, aside, mark, link, blocks }: Step): HTMLElement {
  const name = link ? element('a', { href: hrefOf(link) }, title) : element('span', {}, title);
  const heading = element('h3', {}, sign(mark), name, aside && element('small', {}, aside));
  return element(tag, { class: mark && 'marked' }, heading, ...blocks.map(blockOf));
}

const CHANGES: Record<string, 'ins' | 'del'> = { '+': 'ins', '-': 'del' };

function blockOf(block: Block): HTMLElement {
  switch (block.type) {
    case 'note':
      return element('p', {}, sign(block.mark), block.text);
    case 'quote': {
      const text = element('pre', {}, block.text || element('i', {}, 'empty'));
      return element('figure', {}, block.label && element('figcaption', {}, block.label), text);
    }
    case 'diff':
      return element(
        'pre',
        { class: 'diff' },
        ...block.lines.map((line) => element(CHANGES[line.charAt(0)] ?? 'span', {}, line)),
      );
    case 'facts':
      return element(
        'dl',
        {},
        ...block.facts.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]),
      );
    case 'fold':
      return element(
        'details',
        {},
        element('summary', {}, sign(block.mark), block.summary),
        ...block.blocks.map(blockOf),
      );
  }
}
