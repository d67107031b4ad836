import type { Json } from '../../base/json.js';
import type { ClauseData, Context, SchemaBundle, SpecData } from '../types.js';

export type Holds = (part: Json, context: Context) => boolean;

/** What a rule may need beyond its own data. */
export interface Surroundings extends Pick<SpecData, 'artifact' | 'schemas' | 'examples'> {
  /** The code of the function clauses, by id. One that is absent always holds. */
  functions: ReadonlyMap<string, Holds>;
}

/** The keywords that each part breaks, kept for the span of one evaluation so that a schema is validated once. */
export type Validations = Map<SchemaBundle, Map<Json, ReadonlySet<string>>>;

/** `true` if the rule holds. Otherwise the offending text, or `false` if there is none to cite. */
export type Test = (part: Json, context: Context, validations: Validations) => boolean | { span: string };

export type DataOf<Kind extends ClauseData['kind']> = ClauseData & { kind: Kind };
