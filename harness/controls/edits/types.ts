import type { Json } from '../../base/json.js';
import type { ClauseData } from '../../spec/types.js';
import type { Label } from '../labels.js';
import type { Site } from '../site.js';

/** A proposal for a site's value. It becomes a control only if the spec agrees. */
export interface Edit {
  label: Label;
  /** `undefined` removes the part. */
  value: Json | undefined;
  /** The verdict that the label stands for; `either` leaves it to the spec. By default `fail`. */
  expect?: 'pass' | 'either';
  /** A good value so like this one that no rule but the clause's own is likely to part them. */
  neighbour?: Json;
  /** A verifier may crash on it. */
  malformed?: boolean;
}

export type SiteOf<Kind extends ClauseData['kind']> = Site<ClauseData & { kind: Kind }>;

/** All that controls know about one kind of clause. Each list is lazy, and has the best first. */
export interface Editor<Kind extends ClauseData['kind'] = ClauseData['kind']> {
  /** Plain violations, far from any edge. */
  breaks(site: SiteOf<Kind>): Iterable<Edit>;
  probes(site: SiteOf<Kind>): Iterable<Edit>;
  /** Values on which the clause may hold, for a site where it does not. */
  mends(site: SiteOf<Kind>): Iterable<Json>;
}
