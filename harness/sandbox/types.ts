import type { Enclosed, Program } from '../base/child.js';

export const SANDBOX_NAMES = ['bwrap', 'container', 'none'] as const;
export type SandboxName = (typeof SANDBOX_NAMES)[number];

/** Each holds for a process together with all that it starts. The limit on time is `timeoutMs` of `startChild`. */
export interface Limits {
  memoryMb: number;
  /** Threads count too. */
  processes: number;
  /** For all that it writes outside the folders of `write`, and for each file inside them. */
  diskMb: number;
}

/** What a process may see and use. A file or folder has the same path inside as outside. */
export interface Terms {
  /** What it may read, besides the system's programs and libraries. */
  read: readonly string[];
  /** Folders that it shares with this machine. Whatever else it writes is thrown away. */
  write: readonly string[];
  /** Folders of its own besides /tmp, which start empty. */
  scratch?: readonly string[];
  limits: Limits;
  /** Without this it has only a loopback interface of its own. */
  network: boolean;
  /** A container then runs as root among this image's programs and variables, and not this machine's. Other kinds ignore it. */
  image?: string;
  /**
   * For a user's own program, which is trusted with all but the network. It sees and writes this machine's files, with
   * no limits. Only /run is hidden, since a daemon would act for it through a socket there. Containers cannot do this.
   */
  trusted?: boolean;
}

/** A kind of sandbox that has been seen to start on this machine. */
export interface Kind {
  /** The command of a container engine, for building images. */
  engine?: string;
  /** @internal */
  enclose(program: Program, terms: Terms): Enclosed;
}

/** Give it to `startChild` or `keepWarm`. Each process gets a new sandbox on the same terms, which ends with it. */
export interface Sandbox {
  kind: SandboxName;
  engine?: string;
  /** Set if no kind was named and none would start: a sentence for each. Nothing is then contained. */
  whyNone?: string;
  /** @internal */
  enclose(program: Program): Enclosed;
}
