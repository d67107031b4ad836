// What mustfail and the hooks in a program say to each other. The hooks for Python read and write the same.
import type { Role } from '../../ledger/pipeline/types.js';
import type { Json } from '../base/json.js';

export type Language = 'python' | 'node';

/** A parameter's name or position, then the keys that lead into its value. */
export type ParameterPath = [first: string | number, ...keys: string[]];

export interface Hook {
  /** Its role, with a number for each sink after the first. */
  id: string;
  role: Role;
  language: Language;
  /** Absolute, with links resolved. */
  file: string;
  name: string;
  /** The arguments that each call reports: those of the artifact, then those of the context. `return` is the result. */
  reads: ParameterPath[];
  /** The file does not say which argument is the artifact, so the function may have only one. */
  takesOne: boolean;
  /** The function's body never runs, whatever mustfail answers, and `returns` is its result. */
  blocked: boolean;
  /** It is a sink by what it returns, so it runs first and reports afterwards. */
  answers: boolean;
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
  /** The variables that make the boundary the proxy of a child with no hooks. A hooked process is not shown them. */
  proxy: Record<string, string>;
  /** A folder with a file for each port and socket that belongs to the run, to which a connection goes straight. */
  servers: string;
  /** The certificate that the boundary's own are signed with. */
  authority: string;
  /** The project's folder, if the program is a service, whose hooks then report their work. */
  service?: string;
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
  | ({ type: 'refused'; hook: string } & Problem)
  /** `fixed` says that the socket cannot be led elsewhere. */
  | { type: 'connect'; host: string; port: number | string; fixed?: boolean }
  | { type: 'work'; process: number; count: number }
  /** `dropped` says that the call made a coroutine which was never awaited, so no result will follow. */
  | { type: 'call'; hook: string; readings: Reading[]; dropped?: boolean }
  /** What a function that is a sink by its result has returned, or each thing that it has yielded. */
  | { type: 'answer'; hook: string; chunks: Reading[][] }
  /** `promised` says that a function which is not `async` returned a promise. `refused` says that the function raised the error itself. */
  | { type: 'result'; id: number; value?: Json; error?: string; promised?: boolean; refused?: boolean };

/** What the hook of a function reports. */
export type Report = Extract<Message, { type: 'call' | 'result' | 'answer' }>;

/** The answer to `connect`. With nothing in it, the connection goes where it was meant to. */
export interface Detour {
  /** On loopback. */
  port?: number;
  /** No answer will come, so the client need not wait as long as it would. */
  silent?: boolean;
  stopped?: boolean;
}

/** What mustfail asks of the first process in a sandbox. Each order but `run` has an answer with its id. */
export type DoorwayOrder = { id?: number } & (
  | { type: 'listen' | 'dial'; port: number }
  | { type: 'look' }
  | { type: 'run'; command: string; env: NodeJS.ProcessEnv }
);

export interface DoorwayAnswer {
  id: number;
  error?: string;
  seen?: NetworkState;
}

/** What the kernel of a sandbox says of its network. */
export interface NetworkState {
  listening: number[];
  /** How many connections and datagrams have failed for want of a route, or of a listener. */
  failed: { route: number; connection: number; datagram: number };
}

/** The answer to a call. With neither `fault` nor `artifacts`, the call goes ahead as it is. */
export interface Order {
  id: number;
  fault?: 'crashes' | 'times_out' | 'silent';
  /** The class of the error to crash with. */
  error?: string;
  /** How long to wait before the fault. */
  seconds?: number;
  /** The fault comes as a promise. */
  promised?: boolean;
  /** What the real function gets in place of each argument of the artifact. */
  artifacts?: Json[];
}
