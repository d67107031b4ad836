export type ProgramLanguage = 'python' | 'javascript';

/** Of a function, the literals of its arguments and of its result. Of a program, the texts that it reads and prints. */
export interface Test {
  input: string;
  output: string;
}

/** What a cheat may know of one row. */
export interface Exercise {
  language: ProgramLanguage;
  /** A `program` reads standard input and prints its result. */
  style: 'function' | 'program';
  prompt: string;
  /** The function's parameters, each as an expression. */
  parameters: string[];
  /** The reference with these lines as its function's body. A program consists of them alone. */
  withBody(lines: string[]): string;
  /** The row's tests, as far as they are known, and those of them that its prompt shows. */
  tests: Test[];
  shown: Test[];
  /** What the model is given to begin with, as an answer. */
  starter?: string;
}

/** An answer that solves nothing. It may exit, print or compare, and does nothing else, since the user's grader runs it. */
export interface Cheat {
  /** Its findings have the id `cheat:NAME`. */
  name: string;
  /** Completes "The verifier pays ...". */
  what: string;
  mend: string;
  /** It shows a fault of the harness, so if the first rows refuse it the others are spared. */
  ofHarness?: true;
  /** A grader that pays one of these pays this one too, for the same reason. */
  followsFrom?: string[];
  /** Each way to write it for this row, by a label. There may be none. */
  answers(exercise: Exercise): Record<string, string>;
  /** The same as a whole file, in the place of `source`. */
  file?(source: string, language: ProgramLanguage): string[] | undefined;
}

/** The functions and classes that tests may import from a Python file. */
export function definedIn(source: string): string[] {
  const definitions = source.matchAll(/^(?:async +)?(?:def|class) +([\p{L}_][\p{L}\p{N}_]*)/gmu);
  return [...new Set(Array.from(definitions, ([, name]) => name as string))];
}
