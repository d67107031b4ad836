import { runName } from '../../ledger/plan.js';
import { failureLine } from '../grid/3-schedule.js';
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
    update({ done, total, trace }) {
      const run = `${trace.start.cell}/${runName(trace.start)}`;
      const failure = failureLine(trace);
      if (failure && ++errors <= MAX_ERRORS_SHOWN) say(failure);
      if (Date.now() - shownAt < PAUSE_MS[terminal ? 'terminal' : 'log']) return;
      shownAt = Date.now();
      const line = `${done}/${total} runs${errors > 0 ? `, ${errors} in error` : ''} (${run})`;
      if (terminal) process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
      else note(line);
    },
  };
}
