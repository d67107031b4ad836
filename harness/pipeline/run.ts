// Runs the program once as it has been arranged, with its model, its hooks and its boundary, and says how it ended.
import { stripVTControlCharacters } from 'node:util';
import type { PipelineCell, ServiceCall } from '../../ledger/pipeline/types.js';
import { answerWith, deliver, errorResponse } from '../../recorder/call.js';
import { readReply, readRequest } from '../../recorder/read.js';
import { callerEnvironment } from '../../recorder/recorder.js';
import type { Answerer, Call, ChannelOptions, Endpoint, Exchange } from '../../recorder/types.js';
import { type ChildExit, howItEnded } from '../base/child.js';
import { MustfailError } from '../base/error.js';
import { packageRoot } from '../base/package.js';
import { withoutFolders } from '../base/without-folders.js';
import type { Stage, StepsResult } from '../grid/runnable.js';
import type { Sandbox } from '../sandbox/types.js';
import { type Basis, valuesIn } from './basis.js';
import { partsOfText } from './boundary/bodies.js';
import type { BoundaryMemory } from './boundary/boundary.js';
import type { Pipeline, Scenario } from './file.js';
import { scriptOf } from './model-script.js';
import { createPolicy, isEndpoint } from './outbound.js';
import { type Program, startProgram } from './program.js';
import { createPrompter, type Prompting, replyAgain } from './prompter.js';
import { namesOfOthers } from './records.js';
import { unservedError } from './refusals.js';
import type { Script } from './script.js';
import { driveService, freePort, type ServiceAnswer } from './service.js';
import { createWatch, type Fault } from './watch.js';

const KEPT_OUTPUT = 2000;
const MAX_HOOK_CALLS = 20_000;
/** How many calls past the limit get an earlier reply again, to see what the program does when its tries are used up. */
const FREE_CALLS = 40;
/** Just longer than the usual time-outs of clients. */
const SILENCE_SECONDS = 31;
const WENT_ON = 'went on past the limit';
const SERVED = 'has served its request';

/** What all runs of a pipeline share. */
export interface Setting {
  pipeline: Pipeline;
  /** The line that the shell gets for a scenario. */
  commandOf(scenario: Pick<Scenario, 'command'>): string;
  env: Record<string, string>;
  sandbox: Sandbox;
  memory: BoundaryMemory;
  endpoint: Endpoint | undefined;
  /** What answers in place of a live model. With `none`, that is the scenario's script if it has one. */
  recording: readonly Exchange[] | 'none' | undefined;
  /** Runs come one at a time, so a caller that brings a key of its own can only be this run. */
  alone: boolean;
}

export interface Arrangement extends Pick<Prompting, 'revise'> {
  basis?: Basis;
  script: Script;
  fault?: Fault;
}

export async function runProgram(setting: Setting, stage: Stage, arranged: Arrangement): Promise<StepsResult> {
  const { pipeline, recording } = setting;
  const { basis, script, fault, revise } = arranged;
  const cell = stage.cell.pipeline as PipelineCell;
  const scenario = pipeline.scenarios.find(({ name }) => name === stage.run.framework) as Scenario;
  const replies = recording === 'none' ? scenario.script : undefined;
  const portable = (text: string): string =>
    withoutFolders(text, [pipeline.folder, process.cwd(), packageRoot]).replaceAll(channel.token, '[token]');
  const watch = createWatch({ pipeline, scenario, cell, basis, fault, record: stage.record, portable });
  watch.replacesSource = script.source === 'at_once';
  let program: Program | undefined;
  /** The model's last words, if no hook was called after them. */
  let closing: string | undefined;
  let [hookCalls, asking] = [0, 0];

  const prompter = createPrompter({
    cues: script.cues,
    steps: basis?.steps ?? [],
    artifacts: `${fault?.draft.good} ${fault?.draft.wrong}`,
    others: basis ? namesOfOthers(pipeline.spec, basis) : [],
    isVerifying: watch.isVerifying,
    onCue({ says, again }) {
      watch.changed ||= says !== undefined;
      watch.replacesSource ||= again === true && script.source === 'again';
    },
    revise: (reply) => (watch.changed ? revise?.(reply) : undefined),
  });

  async function onModelCall(call: Call, live: Answerer): Promise<void> {
    const over = basis ? call.number - basis.steps.length - stage.plan.maxTurns : 0;
    // Some frameworks would try again for minutes after any other status.
    const refuse = (message: string): void => deliver(call.caller, { response: errorResponse(400, message) });
    if (over <= FREE_CALLS && cell.verifier === 'judge_fails' && watch.changed && watch.isVerifying())
      return refuse('The judge failed.');
    const again = over > 0 && over <= FREE_CALLS && replyAgain(channel.exchanges, call, watch.isVerifying());
    if (again) return answerWith(call, { response: again.response, original: again.original, reused: true });
    if (over > 0) program?.kill(WENT_ON);
    if (over > 0 || !(await program?.isHooked())) return refuse('mustfail: The run is over.');
    if (recording === 'none' && !replies) {
      const mend = 'Give --base-url, set OPENAI_API_KEY or ANTHROPIC_API_KEY, or give "model" in the pipeline file.';
      call.fail(new MustfailError('usage', `The program calls a model. ${mend}`));
    }
    if (stage.plan.model.name.startsWith('script ')) watch.standsIn();
    await prompter(call, live);
  }

  const lastMessages = (): string[] =>
    channel.exchanges.filter(({ resource }) => !resource).map((each) => readRequest(each).messages.at(-1)?.text ?? '');
  const channel = stage.openChannel((upstream) => ({
    ...(replies ? { script: scriptOf(replies, lastMessages) } : liveModel(upstream, recording)),
    guests: setting.alone,
    resources: true,
    // A verifier that meets an error of our own making would be judged as if it were broken.
    onUnsupported(call) {
      if (watch.isVerifying()) program?.fail(unservedError(call));
    },
    async intercept(call, live) {
      asking += 1;
      await onModelCall(call, live).finally(() => asking--);
    },
    onExchange(exchange) {
      upstream.onExchange?.(exchange);
      const reply = readReply(exchange);
      watch.hear(valuesIn(reply));
      closing = reply.toolCalls.length === 0 && !watch.isVerifying() ? reply.text : undefined;
    },
  }));

  const policy = createPolicy({
    sinks: pipeline.sinks,
    rules: pipeline.outbound,
    cell,
    watch,
    unneeded: basis?.unneeded ?? new Set(),
    silenceMs: cell.seconds ? cell.seconds * 1000 : Math.min(SILENCE_SECONDS * 1000, stage.timeoutMs / 2),
    isModel: (to) => recording !== undefined || stage.recorded !== undefined || isEndpoint(to, setting.endpoint),
    channel,
    record: stage.record,
  });

  const result = await stage.withinTime(async (signal) => {
    const port = pipeline.service && (await freePort());
    const variables = { MUSTFAIL_SEED: String(stage.run.seed), ...(port && { PORT: String(port) }) };
    const started = await startProgram(pipeline, {
      ...setting,
      command: setting.commandOf(scenario),
      env: { ...setting.env, ...callerEnvironment(channel), ...variables },
      signal,
      policy,
      recorderPort: Number(new URL(channel.baseUrls.chat).port),
      answer(message) {
        if (message.type !== 'answer') closing = undefined;
        if (message.type !== 'result' && ++hookCalls > MAX_HOOK_CALLS) program?.kill(WENT_ON);
        return watch.answer(message);
      },
    });
    program = started;
    if (port) serve(started, port).catch(started.fail);
    const exit = await started.exited;
    deliverOutput(exit.stdout);
    // A program that stops for want of a reply has not held, and its run is made again once there is one.
    if (channel.fatal) return { ending: 'worker_died', message: channel.fatal.message };
    if (exit.killed === WENT_ON) return { ending: 'turn_limit' };
    if (exit.killed && exit.killed !== SERVED) return { ending: 'timeout' };
    return endingOf(exit, closing && watch.hasCalls() ? closing : undefined);
  });
  watch.finish();
  return result;

  async function serve(running: Program, port: number): Promise<void> {
    const { service, sinks } = pipeline;
    const { request } = scenario;
    if (!service || !request) return;
    const event: ServiceCall = { type: 'request', call: `${request.method} ${request.path.replace(/\?.*/, '')}` };
    const onAnswer = (answer: ServiceAnswer | Error): void => {
      if (!running.isAlive()) return;
      stage.record(
        Object.assign(event, answer instanceof Error ? { error: answer.message } : { status: answer.status }),
      );
      // A status that says that the request failed makes no delivery, whatever the body quotes.
      if (answer instanceof Error || answer.status >= 400) return;
      for (const sink of sinks) if (sink.kind === 'response') watch.deliver(sink, answer.chunks);
    };
    const timing = { readyWithinMs: stage.timeoutMs / 2, untouched: basis?.pace };
    const activity = { hasDelivered: () => sinks.every(watch.hasDelivered), isAsking: () => asking > 0, onAnswer };
    Object.assign(event, await driveService({ program: running, service, port, request, ...timing, ...activity }));
    running.kill(SERVED);
  }

  /** All that was printed is one artifact, but for the lines that `ignore` matches outside the wrong draft. */
  function deliverOutput(stdout: string): void {
    for (const sink of pipeline.sinks.filter(({ kind }) => kind === 'stdout')) {
      const isDrafted = (line: string): boolean =>
        fault?.draft.wrong.split('\n').some((own) => sink.ignore?.test(own) && line.includes(own.trim())) ?? false;
      const lines = stdout.split(/\r?\n/).filter((line) => !sink.ignore?.test(line) || isDrafted(line));
      const text = portable(stripVTControlCharacters(lines.join('\n'))).trim();
      if (text !== '') watch.deliver(sink, [partsOfText(text)]);
    }
  }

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
    const [how, isWell] = [howItEnded(exit), pipeline.service ? exit.killed === SERVED : exit.code === 0];
    if (!isWell) stage.record({ type: 'exit', how, stderr });
    if (isWell || fault) return { ending: 'answered', answer: words ?? (pipeline.service ? null : stdout) };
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
