import type { Model, Script } from '../../recorder/types.js';
import type { Random } from '../base/random.js';
import type { Example, Spec } from '../spec/types.js';
import type { Verifier } from '../verifiers/types.js';
import { checkKeys, checkName, demand } from './definition.js';

/** What a verifier is built from, afresh for each run. */
export interface VerifierParts {
  /** The harness sees every evaluation of these clauses, and counts "check ran" from that. */
  spec: Spec;
  random: Random;
  /** For a judge. Its calls go through the recorder. */
  model: Model;
  /** The fixed control, for a mutant that has learnt it. */
  fixedControl(): Example;
  /** One of the mutant's `variants`. */
  variant: string | undefined;
}

export interface MutantDefinition {
  name: string;
  /** The one fault, in a line. */
  description: string;
  /** For a family of mutants, such as one a clause. A cell picks one as `name:variant`. */
  variants?(spec: Spec): string[];
  create(parts: VerifierParts): Verifier;
  /** The verifier that it is a mutation of, if that is not the spec's own evaluation. */
  original?(parts: VerifierParts): Verifier;
  /** Its variant is a clause that the matrix leaves out of the gate's spec too. */
  inSpecToo?: boolean;
  /** How the scripted model answers this verifier's own calls. It returns nothing for anyone else's. */
  script?(spec: Spec): (...request: Parameters<Script>) => ReturnType<Script> | undefined;
}

export interface Mutant extends MutantDefinition {
  readonly kind: 'mutant';
}

/** A verifier with one known fault, written over a spec's clauses so that it applies to any spec. */
export function defineMutant(definition: MutantDefinition): Mutant {
  checkKeys('a mutant', definition, [
    'kind',
    'name',
    'description',
    'variants',
    'create',
    'original',
    'inSpecToo',
    'script',
  ]);
  checkName('mutant', definition.name);
  demand(typeof definition.description === 'string', `Mutant "${definition.name}" needs a one-line description.`);
  demand(typeof definition.create === 'function', `Mutant "${definition.name}" needs a function "create".`);
  return { ...definition, kind: 'mutant' };
}
