import { MustfailError } from '../../base/error.js';
import type { DataOf, Holds, Surroundings, Test } from './kind.js';

export function byFunction({ id }: DataOf<'function'>, { functions }: Surroundings): Test {
  const holds = functions.get(id) as Holds;
  return (part, context) => {
    let answer: unknown;
    try {
      answer = holds(part, context);
    } catch {
      // The function is written for well-formed artifacts, and probes are not: a wrong type breaks any clause.
      return false;
    }
    if (!(answer instanceof Promise)) return Boolean(answer);
    answer.catch(() => {});
    throw new MustfailError(
      'input',
      `Clause "${id}": "holds" returned a promise. It must return true or false at once.`,
    );
  };
}
