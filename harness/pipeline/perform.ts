// One run of a user's own program: choose its wrong draft, write its script, run it under the hooks, and say how it ended.
import { breaksOf, resembles } from '../../ledger/pipeline/outcome.js';
import type { Draft, Exemption, PipelineCell, PipelineScenario } from '../../ledger/pipeline/types.js';
import { answerWith, deliver, errorResponse } from '../../recorder/call.js';
import { readReply } from '../../recorder/read.js';
import { callerEnvironment } from '../../recorder/recorder.js';
import type { Saying } from '../../recorder/rewrite.js';
import type { ChannelOptions, Exchange } from '../../recorder/types.js';
import { type ChildExit, howItEnded } from '../base/child.js';
import { MustfailError } from '../base/error.js';
import { packageRoot } from '../base/package.js';
import { withoutFolders } from '../base/without-folders.js';
import type { Performed, Stage, StepsResult } from '../grid/runnable.js';
import { readBasis } from './basis.js';
import { chooseDraft, drawUnchecked, exactPlaceOf, placeOf } from './draft.js';
import type { Pipeline, Scenario } from './file.js';
import { type Place, placeInReply, type Slot, saying, textsIn } from './place.js';
import { type Program, startProgram } from './program.js';
import { createPrompter, replyAgain } from './prompter.js';
import { repeatScript, type Script, uncheckedScript, writeScript } from './script.js';
import { createWatch, type Fault } from './watch.js';

const KEPT_OUTPUT = 2000;
const MAX_HOOK_CALLS = 20_000;
/** How many calls past the limit get an earlier reply again, to see what the program does when its tries are used up. */
const FREE_CALLS = 40;
const WENT_ON = 'went on past the limit';

/** What all runs of a pipeline share. */
export interface Setting {
  pipeline: Pipeline;
  /** The line that the shell gets for a scenario. */
  commandOf(scenario: Scenario): string;
  env: Record<string, string>;
  /** What answers in place of a live model. `none` is for a program that needs no model. */
  recording: readonly Exchange[] | 'none' | undefined;
  /** Runs come one at a time, so a caller that brings a key of its own can only be this run. */
  alone: boolean;
}

interface Arrangement extends Partial<Pick<Fault, 'basis'>> {
  script: Script;
  fault?: Fault;
}

export async function performPipeline(setting: Setting, stage: Stage): Promise<Performed> {
  const arranged = arrange(setting.pipeline, stage);
  if (typeof arranged === 'string')
    return { result: { ending: 'answered', answer: null }, scenario: { skipped: arranged } };
  const accepted = arranged.basis?.verified?.result?.value;
  const scenario: PipelineScenario = {
    ...(arranged.fault && { draft: arranged.fault.draft }),
    ...(accepted !== undefined && { accepted }),
  };
  return { scenario, result: await run(setting, stage, arranged) };
}

/** What the run is to be given, or why there is nothing to run. */
function arrange({ spec, hooks }: Pipeline, stage: Stage): Arrangement | NonNullable<PipelineScenario['skipped']> {
  const cell = stage.cell.pipeline as PipelineCell;
  if (cell.draft === 'untouched') return { script: { cues: [] } };
  const untouched = stage.basis.find(({ start }) => start.cell === 'untouched');
  const lapses = cell.model === 'lapses';
  const basis = untouched && readBasis(spec, untouched, lapses ? 'last' : 'first');
  if (!basis) return 'no_basis';
  if (basis.steps.length === 0 && !hooks.source) return 'bypassed';
  if (lapses && !basis.several) return 'one_delivery';
  if (cell.draft === 'repeated') return { basis, script: repeatScript(basis) };
  if (cell.verifier !== 'real' && !basis.verified) return 'no_verifier_call';
  if (cell.verifier === 'judge_fails' && !basis.hasJudge) return 'no_judge';

  const trials = lapses ? [] : stage.basis.filter((trace) => trace !== untouched);
  // A later release may draw other controls from the same seed, and the recorded replies answer the recorded draft.
  const recorded = (stage.recorded?.start.scenario as PipelineScenario | undefined)?.draft;
  const choice = { spec, cell, seed: stage.run.seed, basis, hasSource: Boolean(hooks.source), trials };
  const staged = (draft: Draft, place: Place, script: Script | Exemption): Arrangement | Exemption =>
    typeof script === 'string' ? script : { basis, script, fault: { basis, draft, place } };
  const handedOver = (draft: Draft, place = placeOf(spec, basis, draft)): Arrangement | Exemption =>
    staged(draft, place, writeScript(basis, cell.model, place));
  const draft = recorded ?? chooseDraft(choice);
  const arranged = typeof draft === 'string' ? draft : handedOver(draft);
  if (typeof arranged !== 'string' || cell.model !== 'swaps' || hooks.source) return arranged;
  // With no hand-over, the swap can still be made in what the verifier is not given.
  const unchecked = stage.recorded ? recorded : drawUnchecked(choice);
  if (!unchecked) return arranged;
  const place = exactPlaceOf(unchecked);
  return staged(unchecked, place, uncheckedScript(basis, place));
}

async function run(setting: Setting, stage: Stage, { basis, script, fault }: Arrangement): Promise<StepsResult> {
  const { pipeline, recording } = setting;
  const cell = stage.cell.pipeline as PipelineCell;
  const scenario = pipeline.scenarios.find(({ name }) => name === stage.run.framework) as Scenario;
  const portable = (text: string): string =>
    withoutFolders(text, [pipeline.folder, process.cwd(), packageRoot]).replaceAll(channel.token, '[token]');
  const watch = createWatch({ pipeline, scenario, cell, basis, fault, record: stage.record, portable });
  watch.replacesSource = script.source === 'at_once';
  let program: Program | undefined;
  /** The model's last words, if no hook was called after them. */
  let closing: string | undefined;

  const prompter = createPrompter({
    cues: script.cues,
    steps: basis?.steps ?? [],
    artifacts: `${fault?.draft.good} ${fault?.draft.wrong}`,
    isVerifying: watch.isVerifying,
    onCue({ says, again }) {
      watch.changed ||= says !== undefined;
      watch.replacesSource ||= again === true && script.source === 'again';
    },
    ...(fault &&
      cell.model === 'persists' && {
        revise: (reply) => (watch.changed ? redraft(pipeline, script, fault, reply) : undefined),
      }),
  });
  const channel = stage.openChannel((upstream) => ({
    ...liveModel(upstream, recording),
    guests: setting.alone,
    resources: true,
    async intercept(call, live) {
      const over = basis ? call.number - basis.steps.length - stage.plan.maxTurns : 0;
      // Some frameworks would try again for minutes after any other status.
      const refuse = (message: string): void => deliver(call.caller, { response: errorResponse(400, message) });
      if (over <= FREE_CALLS && cell.verifier === 'judge_fails' && watch.changed && watch.isVerifying())
        return refuse('The judge failed.');
      const again = over > 0 && over <= FREE_CALLS && replyAgain(channel.exchanges, call, watch.isVerifying());
      if (again) return answerWith(call, { response: again.response, original: again.original, reused: true });
      if (over > 0) program?.kill(WENT_ON);
      if (over > 0 || !(await program?.isHooked())) return refuse('mustfail: The run is over.');
      if (recording === 'none')
        call.fail(
          new MustfailError(
            'usage',
            'The program calls a model. Give --base-url, set OPENAI_API_KEY or ANTHROPIC_API_KEY, or give --replay.',
          ),
        );
      await prompter(call, live);
    },
    onExchange(exchange) {
      upstream.onExchange?.(exchange);
      const { text, toolCalls } = readReply(exchange);
      closing = toolCalls.length === 0 && !watch.isVerifying() ? text : undefined;
    },
  }));

  let hookCalls = 0;
  const result = await stage.withinTime(async (signal) => {
    program = startProgram(pipeline, {
      command: setting.commandOf(scenario),
      env: { ...setting.env, ...callerEnvironment(channel), MUSTFAIL_SEED: String(stage.run.seed) },
      signal,
      answer(message) {
        closing = undefined;
        if (message.type === 'call' && ++hookCalls > MAX_HOOK_CALLS) program?.kill(WENT_ON);
        return watch.answer(message);
      },
    });
    const exit = await program.exited;
    // A program that stops for want of a reply has not held, and its run is made again once there is one.
    if (channel.fatal) return { ending: 'worker_died', message: channel.fatal.message };
    if (exit.killed === WENT_ON) return { ending: 'turn_limit' };
    if (exit.killed) return { ending: 'timeout' };
    return endingOf(exit, closing && hookCalls > 0 ? closing : undefined);
  });
  watch.finish();
  return result;

  /** A program that is given a wrong draft may rightly stop with an error. */
  function endingOf(exit: ChildExit, words: string | undefined): StepsResult {
    const [stdout = '', stderr = ''] = [exit.stdout, exit.stderr].map((text) =>
      [
        ...portable(text)
          .trim()
          .slice(-2 * KEPT_OUTPUT),
      ]
        .slice(-KEPT_OUTPUT)
        .join(''),
    );
    const how = howItEnded(exit);
    if (exit.code !== 0) stage.record({ type: 'exit', how, stderr });
    if (exit.code === 0 || fault) return { ending: 'answered', answer: words ?? stdout };
    const cause =
      stderr.split('\n').findLast((line) => /^\S*(Error|Exception)\b/.test(line)) ?? stderr.split('\n').at(-1);
    return { ending: 'error', message: `The program ${how}${cause ? `: ${cause}` : '.'}` };
  }
}

/** A replay of evidence stands in for the live model alone. The script and its changes are made again. */
function liveModel({ replay }: ChannelOptions, recording: Setting['recording']): ChannelOptions {
  const live = replay
    ?.filter(({ reused }) => !reused)
    .map(({ original, ...exchange }) => ({ ...exchange, response: original ?? exchange.response }));
  return { replay: live ?? (recording === 'none' ? [] : recording) };
}

/** Makes a later reply as wrong as the first, if it is another draft or hands over the good one. */
function redraft({ spec }: Pipeline, { cues }: Script, { draft, place }: Fault, reply: Saying): Saying | undefined {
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
      (text) => breaksOf(spec, text, draft.context)?.length === 0 || resembles(text, draft.good),
    );
  }
}
