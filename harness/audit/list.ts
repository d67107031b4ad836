// What an audit would ask, without asking it.
import { withEncoding } from '../base/text-file.js';
import { checkUsage, flagOf } from '../base/usage.js';
import { SOURCES } from '../sources/index.js';
import { type AnyInput, planOf, sourceNamed } from './request.js';
import type { Listing } from './source.js';

/** No verifier is opened and nothing is written. The request has been checked, and need name no verifier. */
export function listControls(input: AnyInput): Promise<Listing> {
  return withEncoding(input.encoding, async () => {
    const kind = SOURCES[await sourceNamed(input)];
    const { list } = await (await kind.load()).prepare(input, planOf(input));
    checkUsage(
      list !== undefined,
      `--list does not apply to ${flagOf(kind.namedBy)}, whose controls are settled as its audit runs.`,
    );
    const { controls, notes } = await list();
    const named = controls.filter(({ id }) => id === (input.control ?? id));
    checkUsage(
      named.length > 0 || !input.control,
      `No control has the id "${input.control}". Give the seed of the audit that named it.`,
    );
    return { controls: named, notes };
  });
}
