// What mustfail and the hooks in a program say to each other. The hooks for Python read and write the same.
import type { Role } from '../../ledger/pipeline/types.js';
import type { Json } from '../base/json.js';

export type Language = 'python' | 'node';

/** A parameter's name or position, then the keys that lead into its value. */
export type ParameterPath = [first: string | number, ...keys: string[]];

export interface Hook {
  role: Role;
  language: Language;
  /** Absolute, with links resolved. */
  file: string;
  name: string;
  /** The arguments that each call reports. The first is the artifact. */
  reads: ParameterPath[];
  /** The file does not say which argument is the artifact, so the function may have only one. */
  takesOne: boolean;
  /** The function's body never runs, whatever mustfail answers, and `returns` is its result. */
  blocked: boolean;
  returns?: Json;
}

/** `MUSTFAIL_HOOKS`. */
export interface Settings {
  hooks: Hook[];
  /** For each hooked file of Node, the file that holds its source with the hooks in it. */
  rewritten: Record<string, string>;
  /** The folder of mustfail's own built code, which the program may import. */
  own: string;
  /** The variables that load the hooks: what each must start with, and what joins that to the rest. */
  prefixes: Record<string, [prefix: string, separator: string]>;
}

export type Reading = { value: Json } | { missing: string; known: string[] };

/** Why a hook cannot be placed or cannot go on. */
export type Problem =
  | { problem: 'name' | 'several'; known: string[] }
  | { problem: 'parameter'; name: string | number; known: string[] }
  | { problem: 'alias'; line: number }
  | { problem: 'copy'; file: string }
  | { problem: 'override'; by: string }
  | { problem: 'immutable' | 'error'; error: string }
  | { problem: 'generator' | 'loaded' | 'abstract' };

/** A hook waits for the answer to each, so the program does nothing that mustfail has not seen. */
export type Message =
  | { type: 'started' }
  | { type: 'spawn'; command: string; cwd: string }
  | ({ type: 'refused'; role: Role } & Problem)
  /** `dropped` says that the call made a coroutine which was never awaited, so no result will follow. */
  | { type: 'call'; role: Role; readings: Reading[]; dropped?: boolean }
  /** `promised` says that a function which is not `async` returned a promise. */
  | { type: 'result'; id: number; value?: Json; error?: string; promised?: boolean };

/** The answer to a call. With neither `fault` nor `artifact`, the call goes ahead as it is. */
export interface Order {
  id: number;
  fault?: 'crashes' | 'times_out' | 'silent';
  /** The class of the error to crash with. */
  error?: string;
  /** How long to wait before the fault. */
  seconds?: number;
  /** The fault comes as a promise. */
  promised?: boolean;
  /** What the real function gets in place of the artifact. */
  artifact?: Json;
}
