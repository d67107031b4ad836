import { createModel } from '../../recorder/model.js';
import type { Fault, Model, Recorder, Script } from '../../recorder/types.js';
import { digestJson } from '../base/digest.js';
import { MustfailError, messageOf } from '../base/error.js';
import { createRandom, type Seed } from '../base/random.js';
import { fixedExample } from '../controls/fixed.js';
import type { Mutant, MutantDefinition } from '../grid/definitions.js';
import type { Spec } from '../spec/types.js';
import { specVerifier } from '../verifiers/spec.js';
import type { Verifier } from '../verifiers/types.js';

/** A verifier under test, mutant or not, that can be made afresh. */
export interface Subject {
  name: string;
  /** The spec that its gate is given. */
  spec: Spec;
  usesModel: boolean;
  /** Whether it has called its model so far. */
  asked(): boolean;
  /** The fault, if any, that takes the place of its model's next reply. */
  injection: { fault?: Fault };
  create(seed: Seed, model?: Model): Verifier;
}

export type SubjectDefinition = Pick<MutantDefinition, 'create' | 'script' | 'inSpecToo'> & {
  name: string;
  variant?: string;
};

/** The spec as a verifier. A declared clause fails on the artifacts that it lists, and holds on all others. */
export const REAL: SubjectDefinition = {
  name: 'real',
  create({ spec }) {
    const verifier = specVerifier(spec);
    return (artifact, context) => {
      const { violations = [], check } = verifier(artifact, context);
      return { verdict: violations.length > 0 ? 'fail' : 'pass', violations, check, assertions: spec.clauses.length };
    };
  },
};

export function subjectOf(full: Spec, recorder: Recorder, definition: SubjectDefinition): Subject {
  const { name, create, script, inSpecToo, variant } = definition;
  const spec = inSpecToo ? withoutClause(full, variant) : full;
  const answer = script?.(spec);
  const injection: { fault?: Fault } = {};
  let asked = false;
  const scripted: Script = (request) => {
    asked = true;
    return answer?.(request) ?? {};
  };
  const channel = recorder.open({ script: scripted, inject: () => injection.fault, keep: false });
  const own = createModel(channel, { name: 'scripted', wire: 'chat' });
  return {
    name,
    spec,
    usesModel: script !== undefined,
    asked: () => asked,
    injection,
    create(seed, model = own) {
      try {
        return create({
          spec,
          model,
          variant,
          random: createRandom(seed, 'verifier'),
          fixedControl: () => fixedExample(spec),
        });
      } catch (cause) {
        throw new MustfailError('input', `"${name}" could not be made: ${messageOf(cause)}`, { cause });
      }
    },
  };
}

/** The unmutated verifier that a mutant is compared with. */
export function originalOf({ name, original, script }: Mutant): SubjectDefinition {
  return original ? { name: `the original of ${name}`, create: original, script } : REAL;
}

function withoutClause(spec: Spec, id: string | undefined): Spec {
  const data = { ...spec.data, clauses: spec.data.clauses.filter((clause) => clause.id !== id) };
  return {
    data,
    digest: digestJson(data),
    check: spec.check,
    clauses: spec.clauses.filter((clause) => clause.id !== id),
    violations: (artifact, context) => spec.violations(artifact, context).filter(({ clause }) => clause !== id),
  };
}
