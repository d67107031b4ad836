import type { ProgramLanguage } from '../cheats/cheat.js';
import type { Value } from '../values.js';

/** `start` and `end` are those of its body, without a docstring or braces. */
export interface Definition {
  name: string;
  /** Its class, of which an instance is made with no arguments. */
  owner: string | null;
  parameters: string[];
  start: number;
  end: number;
  indent: string;
  /** The body is an expression, as that of an arrow function may be. */
  needsBraces?: boolean;
}

export type Entry = Pick<Definition, 'name' | 'owner'>;

/** Text that takes the place of a span of a program. */
export interface Change {
  kind: string;
  start: number;
  end: number;
  text: string;
}

export interface Parsed {
  functions: Definition[];
  changes: Change[];
  constants: Value[];
}

/** With neither a value nor an error, the program had to be stopped. */
export interface Outcome {
  value?: Value;
  /** The turns of loops and the calls that it took. */
  steps?: number;
  raised?: string;
}

export interface Runs {
  programs: string[];
  /** Without one, each input is a text for standard input, and the value is the text that was printed. */
  entry: Entry | null;
  inputs: string[];
  /** The most steps for each input. */
  steps: number[];
  /** Of the programs' own random numbers. */
  seed: number;
  /** They may share a process. That is several times as fast, and one may then disturb another. */
  together?: boolean;
}

/** What an audit needs of a programming language. Only `trace` and `run` run anything, and they need a sandbox. */
export interface Toolchain {
  language: ProgramLanguage;
  read(source: string): Promise<Parsed | { unread: string }>;
  /** The value of each text, which is opaque unless the text is a literal. */
  literals(texts: string[]): Promise<Value[]>;
  /** Each list of arguments with which the tests call the function. */
  trace(program: string, entry: Entry, tests: string[]): Promise<Value[]>;
  /** The outcomes of each program. They end early if it does not load. */
  run(runs: Runs): Promise<Outcome[][]>;
  /** A function that returns false or raises an error where the contract, statements or one expression, is not met. */
  contract(name: string, parameters: string[], text: string): string;
  assertion(call: string, expected: Value, inAnyOrder: boolean): string;
}

export function changed(source: string, { start, end, text }: Omit<Change, 'kind'>): string {
  return source.slice(0, start) + text + source.slice(end);
}
