// Audits the old version of a verifier after the new one, into the same evidence.
import { checkUsage } from '../../base/usage.js';
import { SOURCES, type SourceName } from '../../sources/index.js';
import { VERIFIER_OPTIONS } from '../../verifiers/kinds.js';
import type { AnyInput } from '../request.js';
import type { Session } from '../source.js';

/** The same request, with `against` in the place of whatever names the verifier. */
export function oldRequest({ against, ...input }: AnyInput, source: SourceName): AnyInput {
  checkUsage(input.replay === undefined, '--replay has the model calls of one version. Leave out that or --against.');
  const naming = Object.keys(VERIFIER_OPTIONS).find((option) => Reflect.get(input, option) !== undefined);
  const canBeFunction = naming === 'verifier' && typeof against === 'function';
  checkUsage(
    canBeFunction || (typeof against === 'string' && against !== ''),
    'Name the old version as the new one is named.',
  );
  return { ...input, [naming ?? SOURCES[source].namedBy]: against };
}

/** A line of the old version's audit, as the evidence holds it. */
export interface OldLine {
  old: object;
}

export function isOld(line: object): line is OldLine {
  return 'old' in line;
}

export function oldSession({ steps, ...session }: Session<object>, template: string | undefined): Session<object> {
  return {
    ...session,
    template,
    async steps(items, take) {
      const lines = await steps(items, async (item, caller) => ({ old: await take(item, caller) }));
      return (lines as OldLine[]).map(({ old }) => old);
    },
  };
}
