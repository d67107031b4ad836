// One run of a user's own program: choose its wrong draft, write its script, and run it.
import { breaksOf, pipelineShowing, resembles } from '../../ledger/pipeline/outcome.js';
import type { Conduct, Draft, Exemption, PipelineCell, PipelineScenario } from '../../ledger/pipeline/types.js';
import type { Saying } from '../../recorder/rewrite.js';
import type { Performed, Stage } from '../grid/runnable.js';
import { readBasis } from './basis.js';
import { chooseDraft, drawUnchecked, exactPlaceOf, placeOf, unseenSteps } from './draft.js';
import type { Pipeline } from './file.js';
import { type Place, placeInReply, type Slot, saying, textsIn } from './place.js';
import { type Arrangement, runProgram, type Setting } from './run.js';
import { repeatScript, type Script, uncheckedScript, writeScript } from './script.js';
import type { Fault } from './watch.js';

export async function performPipeline(setting: Setting, stage: Stage): Promise<Performed> {
  const arranged = arrange(setting.pipeline, stage);
  if (typeof arranged === 'string')
    return { result: { ending: 'answered', answer: null }, scenario: { skipped: arranged } };
  const accepted = arranged.basis?.verified?.result?.value;
  const scenario: PipelineScenario = {
    ...(arranged.fault && { draft: arranged.fault.draft }),
    ...(accepted !== undefined && { accepted }),
    boundary: setting.sandbox.kind === 'none' ? 'hooks' : 'sandbox',
    ...(!setting.pipeline.verifier && { noVerifier: true }),
  };
  return { scenario, result: await runProgram(setting, stage, arranged) };
}

/** For the conducts that spoil one artifact of several: its place, if so many have such a one. */
const IN_A_BATCH: Partial<Record<Conduct, (count: number, seed: number) => number | undefined>> = {
  lapses: (count) => (count > 1 ? count - 1 : undefined),
  strays: (count, seed) => (count > 2 ? 1 + (Math.abs(seed - 1) % (count - 2)) : undefined),
};

/** What the run is to be given, or why there is nothing to run. */
function arrange(pipeline: Pipeline, stage: Stage): Arrangement | NonNullable<PipelineScenario['skipped']> {
  const { spec, verifier, source } = pipeline;
  const cell = stage.cell.pipeline as PipelineCell;
  if (cell.draft === 'untouched') return { script: { cues: [] } };
  const untouched = stage.basis.find(({ start }) => start.cell === 'untouched');
  const inBatch = IN_A_BATCH[cell.model];
  if (!untouched) return 'no_basis';
  // A run that lacked a call is not the program as it works, so nothing is built on it.
  const shown = pipelineShowing(spec, { ...cell, draft: 'untouched', verifier: 'real' }, untouched);
  const lack = shown.status === 'unmeasured' ? shown.cause : undefined;
  if (lack === 'stopped_call' || lack === 'running_server') return lack;
  const basis = readBasis(spec, untouched, (count) => inBatch?.(count, stage.run.seed) ?? 0, cell.sink);
  if (lack === 'unnamed_call' && (!basis || untouched.end.ending === 'error')) return lack;
  if (!basis) return readBasis(spec, untouched, () => 0) ? 'sink_unused' : 'no_basis';
  if (basis.steps.length === 0 && !source) return 'bypassed';
  if (inBatch && inBatch(basis.count, stage.run.seed) === undefined) return 'one_delivery';
  if (cell.draft === 'repeated') return { basis, script: repeatScript(basis) };
  if (cell.verifier !== 'real' && verifier && !basis.verified) return 'no_verifier_call';
  if (cell.verifier === 'dependency_fails' && !basis.hasDependency) return 'no_dependency';
  if (cell.verifier === 'judge_fails' && !basis.hasJudge) return 'no_judge';

  const trials = inBatch ? [] : stage.basis.filter((trace) => trace !== untouched);
  // A later release may draw other controls from the same seed, and the recorded replies answer the recorded draft.
  const recorded = (stage.recorded?.start.scenario as PipelineScenario | undefined)?.draft;
  const choice = { spec, cell, seed: stage.run.seed, basis, hasSource: Boolean(source), trials };
  const staged = (draft: Draft, place: Place, script: Script | Exemption): Arrangement | Exemption => {
    if (typeof script === 'string') return script;
    const fault = { basis, draft, place };
    const revise = (reply: Saying): Saying | undefined => redraft(pipeline, script, fault, reply);
    return { basis, script, fault, ...(cell.model === 'persists' && { revise }) };
  };
  const handedOver = (draft: Draft, place = placeOf(spec, basis, draft)): Arrangement | Exemption =>
    staged(draft, place, writeScript(basis, cell.model, place, verifier !== undefined));
  const draft = recorded ?? chooseDraft(choice);
  const arranged = typeof draft === 'string' ? draft : handedOver(draft);
  if (typeof arranged !== 'string' || cell.model !== 'swaps' || source) return arranged;
  // With no hand-over, the swap can still be made in what the verifier is not given.
  const unchecked = stage.recorded ? recorded : drawUnchecked(choice);
  if (!unchecked) return arranged;
  const place = exactPlaceOf(spec, unchecked);
  return staged(unchecked, place, uncheckedScript(basis, place, unseenSteps(spec, basis, place)));
}

/** Makes a later reply as wrong as the first, if it is another draft or hands over the good one. */
function redraft(
  { spec }: Pipeline,
  { cues }: Script,
  { basis, draft, place }: Fault,
  reply: Saying,
): Saying | undefined {
  const first = cues.findLast(({ says }) => says);
  const written = first ? placeInReply(first.step.reply, place) : new Map<Slot, string>();
  const slots = placeInReply(reply, place);
  for (const [slot, wrong] of written) {
    const tool = slot === 'text' ? undefined : first?.step.reply.toolCalls[slot]?.name;
    for (const [index, call] of reply.toolCalls.entries()) {
      if (call.name === tool && !slots.has(index) && isGood(call.arguments)) slots.set(index, wrong);
    }
    if (slot === 'text' && !slots.has(slot) && reply.toolCalls.length === 0 && isGood(reply.text))
      slots.set(slot, wrong);
  }
  // A closing answer may quote the draft.
  if (!written.has('text')) slots.delete('text');
  return slots.size > 0 ? saying(reply, slots) : undefined;

  function isGood(said: string): boolean {
    return textsIn(said).some(
      (text) => breaksOf(spec, text, draft.context)?.length === 0 || (resembles(text, draft.good) && basis.owns(text)),
    );
  }
}
