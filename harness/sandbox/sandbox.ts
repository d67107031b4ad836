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

/** Each gives its kind, or the reason why that does not start here. */
const FINDERS: Record<SandboxName, (terms: Terms) => Promise<Kind | string>> = {
  bwrap: findBubblewrap,
  container: findEngine,
  none: async () => none,
};

/** A kind that starts is not tried again. Whether a container starts depends on whether it has an image. */
const found = new Map<string, Promise<Kind | string>>();

export async function openSandbox(request: SandboxRequest = {}): Promise<Sandbox> {
  const {
    kind: named,
    prefer = ['bwrap', 'container'],
    read = [],
    write = [],
    network = false,
    image,
    trusted,
  } = request;
  if (named !== undefined) checkKnown('sandbox', named, SANDBOX_NAMES);
  const absolute = (paths: readonly string[]): string[] => [...new Set(paths.map((path) => resolve(path)))];
  const limits = { ...DEFAULT_LIMITS, ...request.limits };
  const terms: Terms = { read: absolute(read), write: absolute(write), limits, network, image, trusted };
  const opened = (name: SandboxName, { engine, enclose }: Kind): Sandbox => ({
    kind: name,
    engine,
    enclose: (program) => enclose(program, terms),
  });

  const reasons: string[] = [];
  for (const name of named === undefined ? prefer : [named as SandboxName]) {
    if (name === 'container' && trusted) {
      reasons.push("A container cannot run a program among this machine's own files.");
      continue;
    }
    const key = `${name} ${name === 'container' && image !== undefined}`;
    if (!found.has(key))
      found.set(key, FINDERS[name]({ read: [], write: [], limits: DEFAULT_LIMITS, network: false, image }));
    const kind = await (found.get(key) as Promise<Kind | string>);
    if (typeof kind !== 'string') return opened(name, kind);
    reasons.push(kind);
  }
  if (named !== undefined)
    throw new MustfailError('environment', `The sandbox "${named}" cannot be used. ${reasons[0]}`);
  return { ...opened('none', none), whyNone: reasons.join(' ') };
}
