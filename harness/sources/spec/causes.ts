// Finds the likely causes of wrong verdicts on a spec's controls.
import { agreed, bySigns, type Cause, Inquiry } from '../../audit/causes/inquiry.js';
import { LABEL_CAUSES } from '../../audit/causes/of-labels.js';
import { READINGS, type View } from '../../audit/causes/of-readings.js';
import { difference } from '../../controls/parts.js';
import type { Control } from '../../controls/types.js';
import { artifactOf } from '../../spec/bytes.js';
import { SlowPatternError } from '../../spec/pattern.js';
import type { ClauseData, Spec } from '../../spec/types.js';
import { type AuditCall, isolates, variantOf } from './controls.js';
import { type AssessedCall, blindClauses, type Calls } from './verdicts.js';

/** A finding that needs more guesses than this more probably has one cause that we do not know. */
const MAX_GUESSES = 2;
/** A reading is tested against all calls only if it accounts for one of so many wrong ones. */
const WRONG_CALLS_SAMPLED = 12;
const MAX_CLAUSES_READ_APART = 30;

/** A control, or a changed form of one, whose label no longer says what it is. */
type Asked = Control & { changed?: true };

/** `remarks` holds the groups of wrong calls of each remark. The answer gives the id of each group's cause, if it has one. */
export function causesOf(
  spec: Spec,
  assessed: AssessedCall[],
  calls: AuditCall[],
  remarks: Calls[][],
): Map<Calls, string> {
  const groups = remarks.flat();
  if (groups.length === 0) return new Map();
  const blind = blindClauses(assessed);
  const isBlind = ({ expect, clause }: Control): boolean => expect === 'fail' && blind.has(clause);
  const unexplained = groups.map(([{ control }]) => control).filter((control) => !isBlind(control));
  const inquiry = new Inquiry<Asked, Calls>([
    ...omissions(spec, blind),
    ...guesses(unexplained),
    ...readings(spec, unexplained.slice(0, WRONG_CALLS_SAMPLED), blind),
    ...(spec.data.artifact === 'json' ? skippedItems(spec, assessed) : []),
    longPasses(assessed, isBlind),
  ]);

  const groupOf = new Map(groups.flatMap((group) => group.map(({ call }) => [call, group])));
  const controlOf = new Map(assessed.map(({ call, control }) => [call, control]));
  for (const call of calls) {
    const variant = variantOf(call);
    const control =
      variant && call.purpose !== 'judge-probe' ? { ...variant, changed: true as const } : controlOf.get(call);
    const { verdict } = call.result;
    if (!control || control.leeway === 'open' || verdict === 'error') continue;
    inquiry.add(control, (verdict === 'pass') !== (control.expect === 'pass'), groupOf.get(call));
  }

  const found = inquiry.causes();
  const isGuess = (id?: string): boolean => id === undefined || (id in LABEL_CAUSES && !(id in READINGS));
  for (const own of remarks) {
    const guessed = own.filter((group) => isGuess(found.get(group)));
    const needed = new Set(guessed.map((group) => found.get(group) ?? group[0].control.label));
    if (needed.size > MAX_GUESSES) for (const group of guessed) found.delete(group);
  }
  return new Map([...found].map(([group, id]) => [group, id.replace(/^unchecked:.*/s, 'unchecked')]));
}

/** That nothing checks one clause, any use of one keyword, anything in one part of the artifact, or anything at all. */
function omissions({ data }: Spec, blind: Set<string | null>): Cause<Asked>[] {
  const scopes = new Map(data.clauses.map((clause) => [clause.id, scopesOf(clause)]));
  const own = [...blind].flatMap((id) => scopes.get(id ?? '') ?? []);
  const shared = new Set(own.filter((scope, index) => own.indexOf(scope) < index));
  const alone = [...blind].map(
    (clause): Cause<Asked> => ({
      id: `unchecked:${clause}`,
      predict: (control) => (control.expect === 'fail' && control.clause === clause ? 'likely' : undefined),
    }),
  );
  const together = [...shared].map(
    (id): Cause<Asked> => ({
      id,
      predict(control) {
        if (control.expect === 'pass' || !control.breaks.every((broken) => scopes.get(broken)?.includes(id)))
          return undefined;
        // A verifier has other reasons to reject a probe, and a control that breaks several clauses.
        return control.kind !== 'probe' && isolates(control) ? 'wrong' : 'possible';
      },
    }),
  );
  // That nothing is checked is the plainest account, wherever it fits.
  return [...alone, ...together.sort((a, b) => Number(b.id === 'passes-all') - Number(a.id === 'passes-all'))];
}

/** The ids of the omissions that would cover a clause, the narrowest first. */
function scopesOf(clause: ClauseData): string[] {
  const steps = (clause.kind === 'keyword' ? clause.pointer : (clause.at ?? '')).split('/');
  // The pointer to one name of `required` ends in that name.
  const isName = steps.at(-2) === 'required' && steps.at(-3) !== 'properties';
  const keyword = clause.kind === 'keyword' && steps.at(isName ? -2 : -1);
  const places = steps
    .map((_, at) => steps.slice(0, steps.length - at).join('/'))
    .filter((place) => place !== '' && !/#\/(?:properties|\$defs|definitions)$/.test(place));
  return [
    ...places.map((place) => `unchecked-part:${place}`),
    ...(keyword ? [`unchecked-keyword:${keyword}`] : []),
    'passes-all',
  ];
}

/** Each guess from labels, for each clause that has a wrong verdict with one of them. */
function guesses(wrong: Control[]): Cause<Asked>[] {
  return Object.entries(LABEL_CAUSES).flatMap(([id, signs]) => {
    const showing: string[] = [...(signs.always ?? []), ...(signs.often ?? [])];
    const shown = wrong.filter(({ expect, label }) => expect === signs.of && showing.includes(label));
    return [...new Set(shown.map(({ clause }) => clause))].map((clause) => ({
      id,
      predict(control: Asked) {
        const isPlain = control.kind === 'clause' || control.label === 'example' || control.label === 'fresh-values';
        // The examples are the plain form of every known-good, whatever its clause.
        const applies = control.clause === clause || (isPlain && control.expect === 'pass');
        return applies && control.expect === signs.of && !control.changed
          ? bySigns(signs, control.label, isPlain)
          : undefined;
      },
    }));
  });
}

/** That an item of a list goes unchecked, for each index at which a violation passed. A clause's probes share one item. */
function skippedItems(spec: Spec, assessed: AssessedCall[]): Cause<Asked>[] {
  const items = new Map<Control, string>();
  for (const { control } of assessed) {
    if (control.expect === 'pass' || control.kind === 'declared') continue;
    const path = difference(artifactOf(spec, control.base), artifactOf(spec, control.bytes));
    const last = path.findLastIndex((step) => /^\d+$/.test(`${step}`));
    if (last >= 0) items.set(control, path.slice(0, last + 1).join('/'));
  }
  const checked = new Set(
    assessed.flatMap(({ control, assessment }) => (assessment === 'held' && items.get(control)) || []),
  );
  const passed = new Set(
    assessed.flatMap(({ control, assessment }) => (assessment === 'wrong' && items.get(control)) || []),
  );
  return [...(checked.size > 0 ? passed : [])].map((item) => ({
    id: 'some-items',
    predict(control) {
      if (control.label === 'late-item') return 'possible';
      if (items.get(control) !== item) return undefined;
      return control.leeway === 'malformed' ? 'possible' : 'wrong';
    },
  }));
}

/** That it passes whatever is longer than the longest artifact which it rejected. */
function longPasses(assessed: AssessedCall[], isBlind: (control: Control) => boolean): Cause<Asked> {
  const longest = assessed.reduce(
    (most, { control, verdict }) => (verdict === 'fail' ? Math.max(most, control.bytes.length) : most),
    0,
  );
  return {
    id: 'long-passes',
    predict(control) {
      if (control.expect === 'pass' || control.bytes.length <= longest) return undefined;
      // A violation at the very start is seen by any check that reads a part of the artifact.
      return control.label === 'violation-at-start' && !isBlind(control) ? 'likely' : 'possible';
    },
  };
}

/** Each reading, by the whole verifier and by the check of each clause alone. */
function readings(spec: Spec, sample: Control[], blind: Set<string | null>): Cause<Asked>[] {
  const evaluated = new Set(
    spec.data.clauses.flatMap(({ id, kind }) => (kind === 'function' || kind === 'declared' ? [] : id)),
  );
  const apart = [...evaluated].filter(
    (id) => !blind.has(id) && (evaluated.size <= MAX_CLAUSES_READ_APART || sample.some(({ clause }) => clause === id)),
  );
  const brokenUnder = viewer(spec, sample);
  const getsWrong = (control: Control, view: View, clause?: string): boolean => {
    const { expect, breaks } = control;
    if (!breaks.every((id) => (clause === undefined ? evaluated.has(id) : id === clause))) return false;
    const broken = brokenUnder(control, view);
    return (clause === undefined ? broken.length > 0 : broken.includes(clause)) === (expect === 'pass');
  };
  return Object.entries(READINGS)
    .flatMap(([id, { versions }]) =>
      versions.flatMap((views) =>
        (evaluated.size > 0 ? [undefined, ...apart] : []).map(
          (clause): Cause<Asked> => ({
            id,
            predict: (control) => agreed(views.map((view) => getsWrong(control, view, clause))),
          }),
        ),
      ),
    )
    .filter(({ predict }) => sample.some(predict));
}

/** Gives the clauses that a view of a control breaks. It remembers that for the sample, and for the latest control. */
function viewer(spec: Spec, sample: Control[]): (control: Control, view: View) => string[] {
  const seen = new Map<Control, { artifact: ReturnType<typeof artifactOf>; broken: Map<View, string[]> }>();
  return (control, view) => {
    if (!seen.has(control)) {
      for (const other of seen.keys()) if (!sample.includes(other)) seen.delete(other);
      seen.set(control, { artifact: artifactOf(spec, control.bytes), broken: new Map() });
    }
    const { artifact, broken } = seen.get(control) as NonNullable<ReturnType<typeof seen.get>>;
    if (!broken.has(view)) {
      const read = view(artifact);
      try {
        const violations = read === artifact ? undefined : spec.violations(read, control.context);
        broken.set(view, violations?.map(({ clause }) => clause) ?? control.breaks);
      } catch (error) {
        if (!(error instanceof SlowPatternError)) throw error;
        broken.set(view, control.breaks);
      }
    }
    return broken.get(view) as string[];
  };
}
