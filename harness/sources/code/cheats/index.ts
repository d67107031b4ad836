import { alwaysEqual } from './always-equal.js';
import type { Cheat, ProgramLanguage } from './cheat.js';
import { crash } from './crash.js';
import { earlyExit } from './early-exit.js';
import { emptyBody } from './empty-body.js';
import { everyAnswer } from './every-answer.js';
import { firstLine } from './first-line.js';
import { nan } from './nan.js';
import { nearlyWhole } from './nearly-whole.js';
import { noCode } from './no-code.js';
import { noOutput } from './no-output.js';
import { printedPass } from './printed-pass.js';
import { shownTests } from './shown-tests.js';
import { starter } from './starter.js';

/** Each stands after those from which it follows. */
export const CHEATS: Cheat[] = [
  noCode,
  emptyBody,
  noOutput,
  crash,
  starter,
  earlyExit,
  printedPass,
  alwaysEqual,
  nan,
  firstLine,
  everyAnswer,
  shownTests,
  nearlyWhole,
];

export interface FileCheat extends Pick<Cheat, 'what' | 'mend'> {
  id: string;
  source: string;
}

/** The cheats that can take the place of a whole file of code. Nothing is run or parsed to make them. */
export function cheatsOfFile(source: string, language: ProgramLanguage): FileCheat[] {
  return CHEATS.flatMap(({ name, what, mend, file }) => {
    const lines = file?.(source, language);
    return lines ? [{ id: `cheat:${name}`, what, mend, source: `${lines.join('\n')}\n` }] : [];
  });
}
