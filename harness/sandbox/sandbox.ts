import { resolve } from 'node:path';
import { MustfailError } from '../base/error.js';
import { checkKnown } from '../base/usage.js';
import { findBubblewrap } from './bwrap.js';
import { findEngine } from './container.js';
import { none } from './none.js';
import { type Kind, type Limits, SANDBOX_NAMES, type Sandbox, type SandboxName, type Terms } from './types.js';

export const DEFAULT_LIMITS: Limits = { memoryMb: 2048, processes: 512, diskMb: 1024 };

export interface SandboxRequest extends Partial<Omit<Terms, 'limits'>> {
  /** The user's `--sandbox`. It is an error if that kind does not start. */
  kind?: string;
  /** The kinds to try if none is named, best first. Bubblewrap starts some twenty times as fast as a container. */
  prefer?: readonly SandboxName[];
  limits?: Partial<Limits>;
}

/** Each gives its kind, or the reason why that does not start here. It tries an empty command on the terms given. */
const FINDERS: Record<SandboxName, (terms: Terms) => Promise<Kind | string>> = {
  bwrap: findBubblewrap,
  container: findEngine,
  none: async () => none,
};

const PLAINEST: Terms = { read: [], write: [], limits: DEFAULT_LIMITS, network: false };
const found = new Map<SandboxName, Promise<Kind | string>>();

/** A kind, or the reason why it does not start here. Each is tried once. */
export function findKind(name: SandboxName): Promise<Kind | string> {
  const kind = found.get(name) ?? FINDERS[name](PLAINEST);
  found.set(name, kind);
  return kind;
}

export async function openSandbox(request: SandboxRequest = {}): Promise<Sandbox> {
  const { kind: named, prefer = ['bwrap', 'container'], read = [], write = [], limits, ...rest } = request;
  if (named !== undefined) checkKnown('sandbox', named, SANDBOX_NAMES);
  const absolute = (paths: readonly string[]): string[] => [...new Set(paths.map((path) => resolve(path)))];
  const terms: Terms = {
    ...PLAINEST,
    ...rest,
    read: absolute(read),
    write: absolute(write),
    limits: { ...DEFAULT_LIMITS, ...limits },
  };
  const opened = (name: SandboxName, { engine, enclose }: Kind): Sandbox => ({
    kind: name,
    engine,
    enclose: (program) => enclose(program, terms),
  });

  const reasons: string[] = [];
  for (const name of named === undefined ? prefer : [named as SandboxName]) {
    const kind = (name === 'container' && unfitForContainer(terms)) || (await findKind(name));
    if (typeof kind !== 'string') return opened(name, kind);
    reasons.push(kind);
  }
  if (named === undefined) return { ...opened('none', none), whyNone: reasons.join(' ') };
  throw new MustfailError('environment', `The sandbox "${named}" cannot be used. ${reasons[0]}`);
}

function unfitForContainer({ trusted, image }: Terms): string | undefined {
  if (trusted) return "A container cannot run a program among this machine's own files.";
  if (image === undefined && process.platform !== 'linux') return "A container cannot run this system's programs.";
}
