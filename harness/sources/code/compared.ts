// What `--against` compares in an audit of code.
import type { Compared } from '../../audit/against/types.js';
import { digestText } from '../../base/digest.js';
import { GOLD } from '../dataset/marks.js';
import type { CodeFold } from './fold.js';
import type { CodeLine } from './types.js';

export const compared: Compared<CodeLine, CodeFold> = {
  noun: 'control',
  outcomes(line, { rows }) {
    const judged = rows.at(-1);
    if (!('record' in line) || !judged) return [];
    return line.calls.map((call) => {
      const { row, kind, label, value, score, difference } = call;
      const isWrong = kind === 'cheat' || (kind === 'mutant' && difference !== undefined && line.doubt === undefined);
      return {
        // Without its template, so that two versions which want different fences are still compared.
        key: digestText(`${row} ${kind} ${label} ${value}`).slice(-16),
        id: `row-${row}`,
        standing: kind === GOLD ? 'right' : isWrong ? 'wrong' : undefined,
        paid: score === null ? null : kind === GOLD ? judged.isGoldPaid : judged.isGoldPaid && judged.paid.has(call),
        about: kind === GOLD ? 'the reference' : `${kind}: ${label}`,
        text: value,
      };
    });
  },
};
