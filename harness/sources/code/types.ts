import type { Exchange } from '../../../recorder/types.js';
import type { SandboxName } from '../../sandbox/types.js';
import type { Binding } from '../../verifiers/python/binding.js';
import type { Call, ExampleCall, Reach, RowRecord } from '../dataset/types.js';
import type { Language } from './golds.js';

/** What a data set of code adds to an audit's plan. `null` leaves a choice to be inferred. */
export interface CodePlan {
  code: {
    /** The file's name, without its folder. */
    name: string;
    gold: string;
    language: Language;
    template: string | null;
    bind: Record<string, string>;
    rows: number | null;
    prefix: string | null;
    entry: string | null;
    precondition: string | null;
    /** Without its folder. */
    database: string | null;
  };
}

/** An input on which a mutant and the reference were run, and differed. A query has its database for an input. */
export interface Difference {
  /** A call, or the text on standard input. */
  input: string;
  expected: string;
  got: string;
  /** The test that would refuse the mutant. */
  assertion: string;
  /** The input is one of the row's own, and its prompt shows it with its result. */
  own?: true;
  shown?: true;
  /** One of the row's tests asserts exactly the reference's result on it. */
  asserted?: true;
  /** The task is to rearrange an argument, and the mutant hands that back as it is on each of the row's inputs. */
  idle?: true;
  /** The input is unlike the row's own, so the task may not allow it. */
  unlike?: true;
  /** The mutant raised an error, which no reading of the task makes right. */
  raised?: true;
}

export interface Mutant {
  /** The sort of change, such as `operator`, or the part of a query. */
  kind: string;
  code: string;
  /** A condition was made always true or always false. */
  fixesCondition?: boolean;
  difference?: Difference;
}

/** Why a row has no mutants, or has only those that its own inputs tell from the reference. */
export interface Gap {
  why:
    | 'unread'
    | 'no-sandbox'
    | 'no-inputs'
    | 'not-run'
    | 'no-result'
    | 'no-difference'
    | 'no-precondition'
    | 'no-database'
    | 'no-calls';
  said?: string;
}

/**
 * `kind` is `gold`, `cheat`, `habit`, `mutant` or `all-but-one`: a table of the row's own tests without the one on which a paid
 * mutant differed. `label` names the cheat or the sort of change, and `value` is the code without its template.
 */
export interface CodeCall extends Call {
  label: string;
  value: string;
  /** Which way of writing the cheat it is. */
  form?: string;
  difference?: Difference;
}

export interface RowLine {
  /** Its gold's text is the code. */
  record: RowRecord;
  /** The function under test. */
  entry?: string;
  /** How many mutants were made, and how many of them no input told from the reference. */
  mutants: { made: number; alike: number };
  gap?: Gap;
  /** Why a result that differs from the reference's may still be right. */
  doubt?: string;
  /** Its prompt promises something of the inputs that a new one may break. */
  promises?: true;
  calls: CodeCall[];
  exchanges?: Exchange[];
}

/** One way to ask the grader. With `whole`, a gold that is a body is sent after its prefix. */
export interface Form {
  binding: Binding | null;
  whole: boolean;
  template: string;
}

export interface SetupLine {
  reach: Reach;
  sandbox: SandboxName;
  whyNone?: string;
  /** The best form that was tried, with its calls, and the number of calls of all forms. */
  form: Form;
  calls: Call[];
  asked: number;
  noGold: number;
  /** The grader is a function of the Python program that runs the audit. */
  inProcess: boolean;
  exchanges?: Exchange[];
}

export type CodeLine = SetupLine | RowLine;

/** Some rows, of those on which something was tried. */
export interface Touched {
  rows: number[];
  tried: number;
}

/** A paid mutant of one row. */
export interface Survivor extends Partial<Difference> {
  row: number;
  /** The lines that differ, as they were and as they became. */
  before: string;
  after: string;
}

type Shown = Touched & { example: ExampleCall };
type Survived = Shown & { survivors: Survivor[] };

/** The facts of each remark about a data set of code. `harness/sources/code/sentences.ts` words them. */
export interface CodeFacts {
  cheat: Shown & { cheat: string; form: string };
  'weak-tests': Survived;
  'other-result': Survived & { doubt: string };
  'wrong-query': Survived & { part: string };
  'changed-query': Survived & { part: string; hasDatabase: boolean };
  'reference-fails': Shown;
  'code-unscored': Shown & { calls: number; errors: number };
  'code-untried': Touched & Gap;
  'code-habit': Shown & { habit: string };
  'rows-left-out': { noGold: number; skipped: number };
  'exit-withheld': object;
  'reference-unpaid': { asked: number; best: number | null; error?: string };
}

/** What a report says of an audit of code as a whole. */
export interface CodeFigures extends Partial<Form> {
  name: string;
  gold: string;
  language: Language;
  sandbox: SandboxName | null;
  fullMarks: number | null;
  rows: { all: number; noGold: number; audited: number; mutated: number };
  /** `asked` were put to the grader. Each of the others is alike, loops, or fails the row's tests as one that was asked does. */
  mutants: { made: number; alike: number; asked: number; paid: number };
  cheats: { name: string; tried: number; paid: number }[];
}
