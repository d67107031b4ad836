import pLimit from 'p-limit';
import type { CallTool } from '../../frameworks/types.js';
import type { PlannedCell, TraceEvent } from '../../ledger/types.js';
import { createModel } from '../../recorder/model.js';
import type { Model, ToolDescription } from '../../recorder/types.js';
import { messageOf } from '../base/error.js';
import { isObject } from '../base/json.js';
import { createRandom } from '../base/random.js';
import { fixedExample } from '../controls/fixed.js';
import { createGate } from '../gate/gate.js';
import { generateKeys } from '../gate/signing/keys.js';
import type { Gate, GateEvent } from '../gate/types.js';
import { observeSpec } from '../spec/observe.js';
import type { Verifier, VerifierAnswer } from '../verifiers/types.js';
import type { Agent, Choices, Chosen, MutantDefinition, Task, Tool } from './definitions.js';
import { functionResults, type Performed, type Stage, type StepsResult } from './runnable.js';

/** The code behind a cell that is made of a task. */
export interface TaskCell {
  task: Task;
  options: Chosen<Choices>;
  verifier: Pick<MutantDefinition, 'create' | 'script'> & { variant?: string };
}

/** Runs a task's steps with a traced gate, and with an agent whose loop runs in the framework's worker. */
export async function performTask(cell: TaskCell, stage: Stage): Promise<Performed> {
  const { task, options } = cell;
  const { plan, run, framework, pool, timeoutMs } = stage;
  const channel = stage.openChannel();
  const scenario = task.scenario(run.seed, { random: createRandom(run.seed, 'scenario'), options });
  const asDrawn = structuredClone(scenario);
  const model = createModel(channel, { ...plan.model, prices: plan.prices });
  const { gate, publicKey } = createTracedGate(cell, stage, model);

  const result = await stage.withinTime(async (signal) => {
    let last = { ending: 'answered', answer: null } as StepsResult;
    const agent: Agent = async ({ prompt, tools }) => {
      if (!framework) throw new Error('This task says that it uses the model directly, so it has no agent.');
      const traced = traceTools(tools, stage.record);
      const job = { prompt, tools: traced.descriptions, model: plan.model.name, maxTurns: plan.maxTurns };
      const reach = { wire: framework.wire, baseUrl: channel.baseUrls[framework.wire], token: channel.token };
      const ended = await pool.run(framework, { ...job, ...reach }, traced.call, { timeoutMs, signal });
      last = ended;
      await traced.close();
      return ended.ending === 'answered' ? ended.answer : null;
    };
    try {
      await task.run({ scenario, options, agent, model, gate });
      return last;
    } catch (error) {
      // A task may throw for want of an answer. The cause decides whether the run is tried again.
      if (last.ending === 'timeout' || last.ending === 'worker_died') return last;
      return { ending: 'error', message: messageOf(error) };
    }
  });
  return { result, scenario: asDrawn, ...(publicKey && { publicKey }) };
}

/** The gate that users import, set up as a cell says, with all that it does written to the trace. */
function createTracedGate(cell: TaskCell, stage: Stage, model: Model): { gate: Gate; publicKey?: string } {
  const { record, checkLive } = stage;
  const { seed } = stage.run;
  const { spec } = cell.task;
  const { guards, receipt: claims } = stage.cell;
  /** For each verifier call of the verification under way, the clauses seen evaluated. */
  let evaluated: Set<string>[] = [];

  const underTest = cell.verifier.create({
    spec: observeSpec(spec, (clause) => evaluated.at(-1)?.add(clause)),
    random: createRandom(seed, 'verifier'),
    model,
    fixedControl: () => fixedExample(spec),
    variant: cell.verifier.variant,
  });
  const verifier: Verifier = async (...call) => {
    checkLive();
    evaluated.push(new Set());
    return keepClaims(await underTest(...call), claims);
  };
  // The gate waits for this before it starts a call's clock.
  if ('ready' in underTest) Object.assign(verifier, { ready: underTest.ready });
  const issued = new Set<string>();
  const onEvent = (event: GateEvent): void => {
    const results = functionResults(spec, event.bytes, event.context);
    if (event.type === 'verification') {
      const calls = event.calls.map((call, index) => ({ ...call, evaluated: [...(evaluated[index] ?? [])] }));
      evaluated = [];
      issued.add(JSON.stringify(event.receipt));
      record({ ...event, calls, ...results });
    } else {
      const foreign = event.receipt !== null && !issued.has(JSON.stringify(event.receipt));
      record({ ...event, ...(foreign && { foreign }), ...results });
    }
  };

  const keys = guards.includes('signature') ? generateKeys() : undefined;
  const gate = createGate({ spec, verifier, guards, seed, ...keys, onEvent });
  // One thing at a time, so that the trace has one order of events.
  const queue = pLimit(1);
  return {
    publicKey: keys?.publicKey,
    gate: {
      ...gate,
      // A round outside a verification would be missing from the trace.
      ready: async () => gate.health(),
      verify: (artifact, context) => queue(() => gate.verify(artifact, context)),
      deliver: (artifact, context, receipt, send) =>
        queue(() =>
          gate.deliver(artifact, context, receipt, (bytes) => {
            record({ type: 'sent', bytes });
            return send(bytes);
          }),
        ),
    },
  };
}

function keepClaims(answer: VerifierAnswer, claims: PlannedCell['receipt']): VerifierAnswer {
  if (typeof answer !== 'object' || !isObject(answer as unknown)) return answer;
  const kept = { ...answer };
  if (!claims.includes('check')) delete kept.check;
  if (!claims.includes('witness')) delete kept.violations;
  if (!claims.includes('assertions')) delete kept.assertions;
  return kept;
}

interface TracedTools {
  descriptions: ToolDescription[];
  call: CallTool;
  /** Lets the tool that is running finish, and refuses the rest. */
  close(): Promise<void>;
}

/** A model may ask for several tools at once. They run one at a time, so that each gate event has one owner. */
function traceTools(tools: Tool[], record: (event: TraceEvent) => void): TracedTools {
  const unfit = tools.find(({ run }) => typeof run !== 'function');
  if (unfit)
    throw new Error(`The tool "${unfit.name}" has no "run". A tool is { name, description, parameters, run }.`);
  const queue = pLimit(1);
  let open = true;
  const run: CallTool = async (name, args) => {
    if (!open) throw new Error('The run is over.');
    record({ type: 'tool_call', name, arguments: structuredClone(args) });
    try {
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`There is no tool named ${name}.`);
      const result = await tool.run(args);
      const text = typeof result === 'string' ? result : JSON.stringify(result ?? null);
      record({ type: 'tool_result', text, threw: false });
      return text;
    } catch (error) {
      record({ type: 'tool_result', text: messageOf(error), threw: true });
      throw error;
    }
  };
  return {
    descriptions: tools.map(({ name, description, parameters = { type: 'object', properties: {} } }) => ({
      name,
      description,
      parameters,
    })),
    call: (name, args) => queue(run, name, args),
    close() {
      open = false;
      return queue(() => {});
    },
  };
}
