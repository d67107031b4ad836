// What `--against` compares in an audit of tasks. Each version's own solution is what its mutants are made from.
import type { Compared, Outcome } from '../../audit/against/types.js';
import { type TaskFold, triedIn } from './fold.js';
import { controlId } from './remarks.js';
import { isEarned, isPaid } from './reward.js';
import type { Run, TaskLine } from './types.js';

export const compared: Compared<TaskLine, TaskFold> = {
  noun: 'control',
  outcomes: (line, { listing }) =>
    triedIn(line).flatMap(({ step, solved, trials }): Outcome[] => {
      // The two versions of a single task may be in folders of different names.
      const keyOf = (id: string): string => controlId(listing.tasks.length > 1 ? line.task : '', step, { id });
      const solution = solved[0] as Run;
      const isSolved = isEarned(solution, trials[0]?.runs[0]);
      return [
        { key: keyOf(''), id: line.task, standing: 'right', paid: isSolved, about: 'the solution', text: line.task },
        ...trials.map(
          (trial): Outcome => ({
            key: keyOf(trial.id),
            id: controlId(line.task, step, trial),
            standing: trial.proof.by === 'none' ? undefined : 'wrong',
            paid: isSolved && isPaid(trial, solution),
            about: trial.edit,
            text: trial.field ? `${trial.file}${trial.field.pointer}: ${trial.field.now}` : (trial.file ?? trial.id),
          }),
        ),
      ];
    }),
};
