// Makes a run's wrong draft: a proved control, drawn from the untouched run's own artifact, that fits where it was written.
import { breaksOf, isWrong, sightingsOf } from '../../ledger/pipeline/outcome.js';
import {
  type Draft,
  type Exemption,
  FAILURES,
  type Gap,
  type PipelineCell,
  type PipelineScenario,
} from '../../ledger/pipeline/types.js';
import type { Trace } from '../../ledger/types.js';
import type { Json } from '../base/json.js';
import { drawControls } from '../controls/draw.js';
import { artifactOf } from '../spec/bytes.js';
import type { Spec } from '../spec/types.js';
import { type Basis, type Step, stepsBetween, valuesIn } from './basis.js';
import { isPartOf, type Place, placeInReply, placing, textsIn } from './place.js';

/** How many times controls are drawn before a clause is given up. Each draw breaks it in other places. */
const DRAWS = 4;

interface Choice {
  spec: Spec;
  cell: PipelineCell;
  seed: number;
  basis: Basis;
  hasSource: boolean;
  /** The runs of this seed that each tried one clause on the real verifier. */
  trials: readonly Trace[];
}

export function chooseDraft(choice: Choice): Draft | Exemption | Gap {
  const { spec, cell, seed, basis, hasSource, trials } = choice;
  if (hasSource ? !basis.source : basis.steps.length === 0) return hasSource ? 'not_in_source' : 'bypassed';
  if (cell.clause !== undefined) return drawDraft(choice, cell.clause);

  const tried = trials.flatMap((trace) => {
    const { draft, noVerifier } = trace.start.scenario as PipelineScenario;
    const { verified, sent } = sightingsOf(spec, trace);
    const judged = verified.find(isWrong);
    const during = trace.events.slice(judged?.at, judged?.result && trace.events.indexOf(judged.result));
    const asked = during.some(({ type }) => type === (cell.verifier === 'judge_fails' ? 'exchange' : 'outbound'));
    const seen = judged !== undefined || (noVerifier === true && asked);
    return draft ? [{ draft, seen, asked, shipped: sent.some(isWrong) }] : [];
  });
  // A draft that the program stops before its verifier, or that ships anyway, would not show what this cell is about.
  const stopped = tried.filter(({ seen, shipped }) => seen && !shipped);
  // Nor would one that the verifier refuses without asking what is to fail.
  const asksOut = cell.verifier === 'judge_fails' || cell.verifier === 'dependency_fails';
  const telling = [stopped.filter(({ asked }) => asked && asksOut), stopped, tried.filter(({ seen }) => seen)];
  const drafts = [...telling, ...(cell.verifier === 'real' ? [tried] : [])].find(({ length }) => length > 0);
  const turn = seed + FAILURES.indexOf(cell.failure ?? 'refused');
  if (drafts) return (drafts[turn % drafts.length] as (typeof tried)[number]).draft;
  if (tried.length > 0) return 'verifier_not_reached';
  const drawn = spec.clauses.map((_, at) => spec.clauses[(seed + at) % spec.clauses.length]?.id ?? '');
  let outcome: Draft | Exemption | Gap = 'no_control';
  for (const clause of drawn) if (typeof outcome === 'string') outcome = drawDraft(choice, clause);
  return outcome;
}

/** The model may have typed the artifact again, and not quite the same, when it handed it over. */
export function placeOf(spec: Spec, { sent, owns }: Basis, { good, wrong }: Draft): Place {
  const [first, second] = [good, sent.bytes].map((bytes) =>
    placing(artifactOf(spec, bytes), artifactOf(spec, wrong), owns),
  );
  return (value) => first?.(value) ?? (sent.bytes.includes(good) ? undefined : second?.(value));
}

function drawDraft(choice: Choice, clause: string): Draft | Exemption | Gap {
  const { spec, basis, hasSource } = choice;
  const { context, sent } = basis;
  const good = basis.verified && !isWrong(basis.verified) ? basis.verified.bytes : sent.bytes;
  const written = stepsBetween(basis, -1, (basis.verified ?? sent).at);
  const fits = (wrong: string): boolean => {
    const place = placeOf(spec, basis, { clause, good, wrong, context });
    if (hasSource) return place(basis.source?.value ?? null) !== undefined;
    return written.some(({ reply }) => placeInReply(reply, place).size > 0);
  };
  // What the program adds after verifying, such as a signature, must not mend the draft.
  const staysWrong = (wrong: string): boolean =>
    !sent.bytes.includes(good) ||
    breaksOnly(
      choice,
      clause,
      sent.bytes.replace(good, () => wrong),
    );

  const values: Json[] = hasSource ? [basis.source?.value ?? null] : written.flatMap(({ reply }) => valuesIn(reply));
  const parts = new Set(values.flatMap(textsIn).filter((text) => text !== good && isPartOf(text, good)));
  let [exists, found] = [false, parts.size > 0];
  for (const control of controlsOf(choice, good, spec.data.artifact === 'text' ? [...parts] : [])) {
    const aimed = control.clause === clause && breaksOnly(choice, clause, control.wrong);
    if (aimed && staysWrong(control.wrong) && fits(control.wrong))
      return { clause, good, wrong: control.wrong, context };
    exists ||= aimed;
    found ||= fits(control.wrong);
  }
  if (!exists) return 'no_control';
  return found ? 'program_writes_it' : hasSource ? 'not_in_source' : 'not_in_replies';
}

/**
 * A draft that is wrong only where the verifier does not look: in a postscript that is added after the check, say, or
 * in another version that the model wrote of the text that is checked.
 */
export function drawUnchecked(choice: Choice): Draft | undefined {
  const { spec, basis } = choice;
  const [{ context, sent }, checked] = [basis, basis.verified?.bytes.trim()];
  const good = sent.bytes;
  if (!checked || checked === good.trim()) return undefined;
  const isText = spec.data.artifact === 'text';
  const texts = stepsBetween(basis, -1, sent.at).flatMap(({ reply }) => valuesIn(reply).flatMap(textsIn));
  const isFramed = good.includes(checked);
  const rest = isFramed ? good.split(checked).filter((part) => part.trim() !== '') : [];
  const parts = new Set([...rest, ...texts.filter((text) => isPartOf(text, good) && !text.includes(checked))]);
  for (const { clause, wrong } of controlsOf(choice, good, isText ? [...parts] : [])) {
    if (!clause || !breaksOnly(choice, clause, wrong)) continue;
    const draft = { clause, good, wrong, context };
    const place = exactPlaceOf(spec, draft);
    const sparesText = isFramed
      ? wrong.includes(checked)
      : texts.some((text) => isPartOf(text, checked) && !good.includes(text) && place(text) === undefined);
    const fits = unseenSteps(spec, basis, place).some(({ reply }) => placeInReply(reply, place).size > 0);
    if (fits && (sparesText || !isText)) return draft;
  }
  return undefined;
}

/** The replies that may be changed behind the verifier's back. For a field of JSON that it is given, those are the later ones. */
export function unseenSteps(spec: Spec, basis: Basis, place: Place): Step[] {
  const { verified, sent } = basis;
  const isGiven = verified && spec.data.artifact === 'json' && place(artifactOf(spec, verified.bytes)) !== undefined;
  return stepsBetween(basis, isGiven ? verified.at : -1, sent.at);
}

/** Leaves alone a text that is only like the good artifact, since that may be the version which the verifier is given. */
export function exactPlaceOf(spec: Spec, { good, wrong }: Draft): Place {
  return placing(artifactOf(spec, good), artifactOf(spec, wrong), () => spec.data.artifact === 'json');
}

function breaksOnly({ spec, basis: { context } }: Choice, clause: string, bytes: string): boolean {
  return (
    spec.violations(artifactOf(spec, bytes), context).length === 1 && breaksOf(spec, bytes, context)?.[0] === clause
  );
}

/** Known-bad controls made from the artifact, and from each part that the program built it around. */
function* controlsOf({ spec, seed, basis }: Choice, good: string, parts: string[]) {
  for (let draw = 0; draw < DRAWS; draw++) {
    for (const base of [good, ...parts]) {
      const live = { artifact: artifactOf(spec, base), context: basis.context };
      const { controls } = drawControls(spec, {
        seed: `pipeline/${seed}/${draw}`,
        kinds: ['clause'],
        live,
        depth: 'gate',
      });
      for (const { expect, clause, bytes } of controls) {
        if (expect === 'fail') yield { clause, wrong: good.replace(base, () => bytes) };
      }
    }
  }
}
