import { runName } from '../../ledger/plan.js';
import { printable } from '../base/printable.js';
import type { Progress } from '../grid/options.js';
import { note } from './output.js';

const PAUSE_MS = { terminal: 100, log: 5000 };
const ERASE_LINE = '\r\u001b[K';
const MAX_ERRORS_SHOWN = 10;

export interface ProgressDisplay {
  update(progress: Progress): void;
  note(text: string): void;
  clear(): void;
}

/** One line that is redrawn on a terminal, and a line every few seconds in a log. */
export function createProgress(): ProgressDisplay {
  const terminal = process.stderr.isTTY === true && process.env.TERM !== 'dumb';
  let shownAt = 0;
  let errors = 0;
  const clear = (): void => {
    if (terminal && shownAt > 0) process.stderr.write(ERASE_LINE);
  };
  const say = (text: string): void => {
    clear();
    note(text);
  };
  return {
    clear,
    note: say,
    update({ done, total, trace: { start, end } }) {
      const run = `${start.cell}/${runName(start)}`;
      if (end.ending === 'error' || end.ending === 'timeout') {
        errors += 1;
        if (errors <= MAX_ERRORS_SHOWN) say(`${run}: ${printable(end.error ?? 'timed out').slice(0, 300)}`);
      }
      if (Date.now() - shownAt < PAUSE_MS[terminal ? 'terminal' : 'log']) return;
      shownAt = Date.now();
      const line = `${done}/${total} runs${errors > 0 ? `, ${errors} in error` : ''} (${run})`;
      if (terminal) process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
      else note(line);
    },
  };
}
