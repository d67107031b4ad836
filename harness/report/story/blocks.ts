import { counted } from '../../base/printable.js';
import type { Context } from '../../spec/types.js';
import type { Block, Mark } from '../page.js';

const MAX_QUOTED = 8000;

/** A long text keeps its start and its end, which is where probes put their violations. */
export function excerpt(text: string, most = MAX_QUOTED): string {
  const characters = text.length > most ? [...text] : [];
  if (characters.length <= most) return text;
  const gap = ` [${counted(characters.length - most, 'character')} left out] `;
  return characters.slice(0, most / 2).join('') + gap + characters.slice(-most / 2).join('');
}

export function note(text: string, mark?: Mark): Block {
  return { type: 'note', text: excerpt(text), mark };
}

export function quote(label: string, text: string): Block {
  return { type: 'quote', label, text: excerpt(text) };
}

export function fold(summary: string, blocks: Block[], mark?: Mark): Block {
  return { type: 'fold', summary, blocks, mark };
}

/** Those with no value are left out. */
export function facts(values: Record<string, string | number | undefined>): Block {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return { type: 'facts', facts: given.map(([name, value]) => [name, excerpt(String(value))]) };
}

export function contextBlocks(context: Context): Block[] {
  return Object.keys(context).length > 0 ? [quote('Context', JSON.stringify(context, null, 2))] : [];
}
