import type { Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import type { ClauseData, Context, Example } from '../../spec/types.js';
import type { Label } from '../labels.js';
import type { Path } from '../parts.js';
import type { DrawOptions } from '../types.js';

/** One part of one artifact that one clause is about: all that an editor sees. */
export interface Site<Data = ClauseData> {
  data: Data;
  path: Path;
  value: Json;
  context: Context;
  random: Random;
  depth: DrawOptions['depth'];
  /** Whether this clause holds on the value. */
  holds(value: Json): boolean;
  /** Whether the value breaks no other clause that holds now. Clauses on length are left out: they are mended last. */
  keeps(value: Json): boolean;
  /** As `keeps`, with the clauses on length. */
  fits(value: Json): boolean;
  /** Whether a value that breaks this clause does so under every reading of it, and breaks no other. */
  isolates(value: Json): boolean;
  /** The texts that other clauses cite as violations. */
  offending(): string[];
  put(value: Json | undefined): Example;
}

/** A proposal for a site's value. It becomes a control only if the spec agrees. */
export interface Edit {
  label: Label;
  /** `undefined` removes the part. */
  value: Json | undefined;
  /** The verdict that the label stands for; `either` leaves it to the spec. By default `fail`. */
  expect?: 'pass' | 'either';
  /** A good value so like this one that a verifier which passes it and fails this one has misread the clause. */
  neighbour?: Json;
  /** A verifier may crash on it. */
  malformed?: boolean;
  /** The part of the clause that it tests. */
  part?: string;
}

export type SiteOf<Kind extends ClauseData['kind']> = Site<ClauseData & { kind: Kind }>;

/** All that controls know about one kind of clause. Each list is lazy, and has the best first. */
export interface Editor<Kind extends ClauseData['kind'] = ClauseData['kind']> {
  /** Plain violations, far from any edge. */
  breaks(site: SiteOf<Kind>): Iterable<Edit>;
  probes(site: SiteOf<Kind>): Iterable<Edit>;
  /** Values on which the clause may hold, for a site where it does not. */
  mends(site: SiteOf<Kind>): Iterable<Json>;
  /** For a clause with parts that can be weakened one by one: their names, and edits that test them. */
  parts?(site: SiteOf<Kind>): { names: string[]; edits: Edit[] };
  /** Good values with what the clause requires in another spelling. */
  respelt?(site: SiteOf<Kind>): Iterable<Edit>;
  /** Good values that a verifier which asks for a little more than the clause would reject. */
  barelyGood?(site: SiteOf<Kind>): Iterable<Edit>;
  /** Whether it looks for something in a text, which more text may then surround. */
  requiresText?: boolean;
  /**
   * When it is mended: a forbidden value is removed only if no required one replaces it, and a length is set last.
   * Other edits take no care of a clause that is mended `last`.
   */
  mended?: 'late' | 'last';
  /** Whether a verifier may fairly pass a part that is absent, empty or of another type. */
  mayBeAbsent?: boolean;
}
