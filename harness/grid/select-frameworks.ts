import type { FrameworkEntry } from '../../frameworks/types.js';
import type { Wire } from '../../recorder/types.js';
import { type ErrorCode, MustfailError } from '../base/error.js';
import { checkKnown } from '../base/usage.js';

/** `ifMissing` says whose problem a missing one is: the user's who named it, or the machine's that replays it. */
export function frameworksNamed(
  known: FrameworkEntry[],
  names: readonly string[],
  ifMissing: ErrorCode,
): FrameworkEntry[] {
  const all = known.map(({ name }) => name);
  for (const name of names) checkKnown('framework', name, all);
  // In the order found, so that the order of the names does not make another plan.
  const named = known.filter(({ name }) => names.includes(name));
  const missing = named
    .filter(({ versions }) => versions === null)
    .map(({ name, install }) => `Framework "${name}" is not installed. Install it with: ${install}`);
  if (missing.length > 0) throw new MustfailError(ifMissing, missing.join('\n'));
  return named;
}

/** Every framework that is installed and whose wire format the endpoint speaks. It says which it left out. */
export function usableFrameworks(
  known: FrameworkEntry[],
  wires: readonly Wire[] | 'all',
  onNote: (text: string) => void,
): FrameworkEntry[] {
  return known.filter(({ name, wire, versions, install }) => {
    const spoken = wires === 'all' || wires.includes(wire);
    if (versions === null) onNote(`Leaving out ${name}: it is not installed (${install}).`);
    else if (!spoken) onNote(`Leaving out ${name}: the endpoint does not speak its wire format, ${wire}.`);
    return versions !== null && spoken;
  });
}
