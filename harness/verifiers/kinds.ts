import type { Connection } from '../../recorder/open-model.js';
import type { Asking } from './judge.js';
import type { ModuleVerifier, VerdictMode, Verifier } from './types.js';

/** The options that name a verifier, each with its argument and its line of `--help`. */
export const VERIFIER_OPTIONS = {
  verifier: ['module', 'a function, as check.py#name, check.ts or check.js#name'],
  command: ['command', 'a shell command; {} and {context} become the paths of the artifact and context'],
  url: ['url', 'a service that gets a POST of { artifact, context }'],
  judge: ['file', 'a prompt with {{artifact}}, or {{a}} and {{b}}, for --model to judge by'],
} as const;

export type VerifierOption = keyof typeof VERIFIER_OPTIONS;

export type OpenVerifier = Verifier<unknown, unknown> & Partial<Pick<ModuleVerifier, 'ready' | 'close'>>;

export interface VerifierSettings {
  verdict?: VerdictMode;
  headers?: Record<string, string>;
  python?: string;
  /** The audit can use a score. */
  scored?: boolean;
  /** The names that the contexts hold. */
  contextNames: string[];
  asking?: Asking;
  read?: string;
  labels?: string;
}

/** One way to run a user's check. Every kind passes the suite in `kinds.test.ts`. */
export interface VerifierKind {
  option: VerifierOption;
  /** Of the kinds that share an option, the first that claims its value is chosen. */
  claims?(target: string): boolean;
  /** The further options that mean something to it. */
  takes: string[];
  /** It asks the connection's model, and cannot do without one. */
  asksModel?: true;
  /** How many calls it takes at a time unless the user says. One by default, since calls may share state or a file. */
  concurrency?: number;
  /** Reads what it needs, before any model is opened. What it gives makes one verifier for each call at a time. */
  load(target: string, settings: VerifierSettings): Promise<(connection?: Connection) => OpenVerifier>;
}

export const VERIFIER_KINDS: Record<string, VerifierKind> = {
  python: {
    option: 'verifier',
    claims: (target) => /\.py(?:#[^/\\]*)?$/i.test(target),
    takes: ['verdict', 'baseUrl', 'replay', 'python'],
    async load(target, { verdict, python }) {
      const { pythonVerifier } = await import('./python/verifier.js');
      return (connection) => pythonVerifier(target, { verdict, python, env: connection?.env });
    },
  },
  module: {
    option: 'verifier',
    takes: ['verdict', 'baseUrl', 'replay'],
    async load(target, { verdict }) {
      const { moduleVerifier } = await import('./module.js');
      return (connection) => moduleVerifier(target, { verdict, env: connection?.env });
    },
  },
  command: {
    option: 'command',
    takes: ['verdict', 'baseUrl', 'replay'],
    async load(target, { verdict, scored = false }) {
      const { commandGrader } = await import('./command.js');
      return (connection) => commandGrader(target, { verdict, env: connection?.env }, scored);
    },
  },
  service: {
    option: 'url',
    takes: ['verdict', 'header'],
    async load(target, { verdict, headers }) {
      const { httpVerifier } = await import('./http.js');
      return () => httpVerifier(target, { verdict, headers });
    },
  },
  judge: {
    option: 'judge',
    takes: ['baseUrl', 'replay', 'labels'],
    asksModel: true,
    concurrency: 4,
    async load(target, { contextNames, asking, read, labels, scored }) {
      const { judgeOf, readRubric } = await import('./judge.js');
      const rubric = readRubric(target, contextNames, asking);
      return (connection) => judgeOf({ rubric, read, labels, model: (connection as Connection).model }, asking, scored);
    },
  },
};

/** The kind of the verifier that the options name, and its file, command or address. A function has no kind. */
export function verifierNamed(
  options: Partial<Record<VerifierOption, unknown>>,
): { kind: VerifierKind; target: string } | undefined {
  for (const kind of Object.values(VERIFIER_KINDS)) {
    const target = options[kind.option];
    if (typeof target === 'string' && kind.claims?.(target) !== false) return { kind, target };
  }
  return undefined;
}
