import type { Kind } from './types.js';
import { watchTree } from './watch.js';

/** What a program needs in order to start at all, on any system. */
const PASSED_ON = ['PATH', 'HOME', 'LANG', 'TMPDIR', 'TEMP', 'SystemRoot', 'PATHEXT', 'ComSpec'];

/** Contains nothing. It keeps our variables from the program, and on Linux it watches its memory and processes. */
export const none: Kind = {
  enclose: (program, { limits, trusted }) => ({
    ...program,
    env: { ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])), ...program.env },
    attend: trusted ? undefined : (pid, kill) => watchTree(pid, limits, kill, false),
  }),
};
