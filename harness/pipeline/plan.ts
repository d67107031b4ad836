// Turns a pipeline file into a grid's cells and scenarios, which the grid then runs like any others.

import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Plan, PlannedCell, PlannedTask } from '../../ledger/types.js';
import { someParams } from '../../recorder/params.js';
import { loadPrices } from '../../recorder/prices.js';
import { readRequest } from '../../recorder/read.js';
import { readRecording } from '../../recorder/recording.js';
import { digestJson, digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { listed } from '../base/printable.js';
import { checkKnown, checkUsage } from '../base/usage.js';
import { checkReplayable, makePlan, type PreparedGrid, seedsOf } from '../grid/1-plan.js';
import { demand } from '../grid/definitions.js';
import { CONCURRENCY, DEFAULTS, type GridOptions } from '../grid/options.js';
import type { RunnableCell } from '../grid/runnable.js';
import { createSourceReader, matchGlobs, nameOfSource } from '../user-code/sources.js';
import { cellsOf, type NamedCell } from './cells.js';
import { filesIn } from './command.js';
import { contain } from './contain.js';
import { loadPipeline, type Pipeline } from './file.js';
import { performPipeline } from './perform.js';
import { selfCheckError } from './refusals.js';
import type { Setting } from './run.js';
import { selfCheckOf } from './self-checking.js';

const TASK = 'pipeline';

/** No reading of imports finds all that a program loads, and a file that is missed would let stale runs be resumed. */
const CODE = ['**/*.{py,js,mjs,cjs,jsx,ts,mts,cts,tsx,sh}', '!**/{node_modules,site-packages,mustfail-out}/**'];

/** What the plan calls the model when the program chooses its own. */
const OWN_MODEL = "the program's own model";

/** `queued` says that the workers of a queue will make the runs, each with its own endpoint. */
export async function preparePipeline(
  options: GridOptions,
  recorded: Plan | undefined,
  queued: boolean,
): Promise<PreparedGrid> {
  const { project = process.cwd(), model, endpoint, replay } = options;
  checkUsage(
    options.grid === undefined,
    'A pipeline has its own cells. Leave out the grid, or choose among them with --cells.',
  );
  checkUsage(!recorded || recorded.pipeline, `${replay} is not the evidence of a pipeline.`);
  checkUsage(
    !endpoint || (replay ?? options.recording) === undefined,
    'A replay calls no endpoint. Leave out --base-url.',
  );
  checkUsage(!queued || model, 'Name the model that the workers serve, with --model.');
  checkUsage(!options.wire, 'A program speaks its own wire format. Leave out --wire.');
  const params = someParams({ ...(model !== undefined && { model }), ...options.params });
  const file = options.pipeline ?? fileOf(recorded as Plan, project);
  const asked = options.cells?.map((cell) => (typeof cell === 'string' ? cell : cell.name));
  const { cells, recording, scripts, ...planned } = await planPipeline(file, {
    ...options,
    cells: asked ?? recorded?.cells.map(({ name }) => name),
    scenarios: options.frameworks ?? recorded?.frameworks.map(({ name }) => name),
    served: queued || endpoint !== undefined || recorded !== undefined,
  });
  const prices = loadPrices(options.prices);
  const plan: Plan = {
    ...makePlan(cells, [], {
      name: TASK,
      model: recorded?.model ?? { ...modelOf(model, recording, scripts), wire: 'chat', ...(params && { params }) },
      prices: recorded?.prices ?? (scripts.length > 0 ? atNoCost(prices) : prices),
      seeds: seedsOf(options.seeds ?? recorded?.seeds ?? DEFAULTS.seeds),
      maxTurns: options.maxTurns ?? recorded?.maxTurns ?? DEFAULTS.maxTurns,
      shard: options.shard ?? recorded?.shard,
    }),
    ...planned,
  };
  if (recorded) checkReplayable(plan, recorded);
  return { plan, cells, frameworks: [] };
}

/** For a worker of a queue: the same plan, made from its own copy of the project. */
export async function acceptPipeline(offered: Plan, project: string): Promise<PreparedGrid> {
  const file = fileOf(offered, project);
  demand(
    !relative(project, file).startsWith('..'),
    'The pipeline file lies outside its folder. Start both in the project.',
  );
  const [asked, scenarios] = [offered.cells, offered.frameworks].map((parts) => parts.map(({ name }) => name));
  const {
    cells,
    recording: _recording,
    scripts: _scripts,
    ...planned
  } = await planPipeline(file, { project, cells: asked, scenarios, served: true });
  const { name, model, prices, seeds, maxTurns } = offered;
  return {
    plan: { ...makePlan(cells, [], { name, model, prices, seeds, maxTurns }), ...planned },
    cells,
    frameworks: [],
  };
}

/** A recording is named by its digest, so that the runs on another are not taken for its own. */
function modelOf(
  named: string | undefined,
  recording: Setting['recording'],
  scripts: unknown[],
): Pick<Plan['model'], 'name' | 'scripted'> {
  if (scripts.length > 0) return { name: `script ${digestJson(scripts).slice(0, 8)}`, scripted: true };
  if (recording === undefined) return { name: named ?? OWN_MODEL, scripted: false };
  if (recording === 'none') return { name: 'no model', scripted: false };
  const scripted = recording.every((exchange) => readRequest(exchange).model === 'scripted');
  return { name: `recording ${digestJson(recording).slice(0, 8)}`, scripted };
}

/** A script answers under the name of whatever model the program asks for. */
function atNoCost(prices: Plan['prices']): Plan['prices'] {
  return Object.fromEntries(Object.keys(prices).map((name) => [name, { input: 0, output: 0 }]));
}

function fileOf({ pipeline }: Plan, project: string): string {
  const file = relative('.', resolve(project, String(pipeline?.file)));
  if (existsSync(file)) return file;
  throw new MustfailError(
    'environment',
    `This needs ${pipeline?.file}, which is not here. Start in the folder in which the grid was begun.`,
  );
}

interface Request
  extends Pick<GridOptions, 'project' | 'python' | 'recording' | 'concurrency' | 'onNote' | 'endpoint'> {
  cells: readonly string[] | undefined;
  scenarios: readonly string[] | undefined;
  /** Whether an endpoint, or the evidence of an earlier grid, answers. */
  served: boolean;
}

async function planPipeline(
  file: string,
  request: Request,
): Promise<
  Pick<Plan, 'pipeline' | 'frameworks'> & Pick<Setting, 'recording'> & { cells: RunnableCell[]; scripts: unknown[] }
> {
  const { project = process.cwd() } = request;
  const pipeline = await loadPipeline(file);
  const { spec, verifier, source, sinks } = pipeline;
  const [containment, files] = await Promise.all([contain(pipeline, request.python), filesOf(pipeline)]);
  await refuseSelfChecks(pipeline, files);
  const recorded = request.recording ?? (request.served ? undefined : pipeline.recording);
  const setting: Setting = {
    pipeline,
    ...containment,
    endpoint: request.endpoint,
    recording: recorded ? (await readRecording(recorded)).exchanges : request.served ? undefined : 'none',
    alone: (request.concurrency ?? CONCURRENCY.pipeline) === 1,
  };
  request.onNote?.(noteOf(pipeline));

  const task: PlannedTask = { spec: spec.data, uses: 'agent', measures: {} };
  const chosen = chooseCells(cellsOf(pipeline), request.cells);
  const trials = chosen.filter(({ families, data }) => families.includes('wrong') && data.clause !== undefined);
  const [shared, program] = [digestOfSettings(pipeline), programSources(pipeline, files, project)];
  const cells = chosen.map(({ name, description, data }): RunnableCell => {
    const choosesClause = data.draft === 'wrong' && data.clause === undefined;
    const after = [
      'untouched',
      ...(choosesClause ? trials.filter((trial) => trial.data.sink === data.sink).map((trial) => trial.name) : []),
    ];
    const planned: PlannedCell = {
      name,
      description,
      task: TASK,
      verifier: data.verifier,
      observed: true,
      receipt: [],
      guards: [],
      options: {},
      expects: { shippedWrong: false },
      sources: { cell: digestJson(data), ...shared },
      pipeline: data,
      // Every other cell builds on the untouched one, so the program's files need to stand only there.
      ...(data.draft === 'untouched' ? program : { files: {}, after }),
    };
    return { planned, task, script: () => ({}), perform: (stage) => performPipeline(setting, stage) };
  });

  const known = pipeline.scenarios.map(({ name }) => name);
  for (const name of request.scenarios ?? []) checkKnown('scenario', name, known);
  const scenarios = pipeline.scenarios.filter(({ name }) => request.scenarios?.includes(name) ?? true);
  const own = nameOfSource(file, project);
  return {
    pipeline: {
      file: own,
      digest: String(createSourceReader().filesOf([file], project)[own]),
      ...(verifier && { verifier: verifier.name }),
      ...(verifier?.language === 'python' && { language: verifier.language }),
      sink: listed(
        sinks.map(({ name }) => name),
        10,
      ),
      ...(sinks.length > 1 && { sinks: Object.fromEntries(sinks.map(({ key, name }) => [key, name])) }),
      ...(source && { source: source.name }),
    },
    cells,
    recording: setting.recording,
    scripts: setting.recording === 'none' ? pipeline.scenarios.flatMap(({ script }) => script ?? []) : [],
    frameworks: scenarios.map(({ name, script: _script, ...scenario }) => ({
      name,
      wire: 'chat',
      versions: {},
      scenario: digestJson(scenario),
    })),
  };
}

async function refuseSelfChecks({ sinks, verifier }: Pipeline, files: readonly string[]): Promise<void> {
  for (const sink of sinks) {
    const does = verifier && sink.kind === 'at' && (await selfCheckOf(sink.hook, verifier, files));
    if (does) throw selfCheckError(sink.hook, does);
  }
}

function noteOf({ sinks, outbound }: Pipeline): string {
  const allowed = outbound.filter(({ stub }) => !stub).map(({ pattern }) => pattern.text);
  const running = sinks.filter((sink) => sink.kind === 'at' && !sink.hook.blocked).map(({ name }) => name);
  return [
    `Nothing leaves the program but its model calls${allowed.length > 0 ? ` and ${listed(allowed, 10)}` : ''}.`,
    running.length > 0 && `${listed(running)} really runs ("call: true"), also on wrong drafts.`,
    'What it writes to files is written in every run.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The untouched cell is always among them. `wrong` stands for the cell of each clause. */
function chooseCells(all: NamedCell[], asked: readonly string[] | undefined): NamedCell[] {
  const known = all.flatMap(({ name, families }) => [name, ...families]);
  for (const name of asked ?? []) checkKnown('cell', name, known);
  return all.filter(
    ({ name, families }) => name === 'untouched' || !asked || [name, ...families].some((each) => asked.includes(each)),
  );
}

/** What the file says that every run depends on. Its scenarios and cells are not among that, so they can be added. */
function digestOfSettings({ verifier, source, sinks, outbound, service, env, folder }: Pipeline): {
  task: string;
  verifier: string;
} {
  const portable = (key: string, value: unknown): unknown => {
    if (key === 'file') return relative(folder, String(value)).replaceAll(sep, '/');
    return key === 'place' ? undefined : key === 'ignore' ? String(value) : value;
  };
  const digestOf = (part: unknown): string => digestText(jsonText(part, undefined, portable));
  return { task: digestOf([sinks, source, outbound, service, env]), verifier: digestOf(verifier ?? null) };
}

/** The files that the program is made of. */
async function filesOf({ folder, hooks, scenarios, sources }: Pipeline): Promise<string[]> {
  const named = scenarios
    .flatMap(({ command }) => filesIn(command, folder))
    .filter((file) => /\.(py|[cm]?[jt]sx?|sh)$/.test(file) && !file.includes('node_modules'));
  return [
    ...hooks.map(({ file }) => file),
    ...named,
    ...(await matchGlobs(sources.length > 0 ? sources : CODE, folder)),
  ];
}

function programSources(
  { folder, specFile, sources }: Pipeline,
  files: string[],
  project: string,
): Pick<PlannedCell, 'files' | 'globs'> {
  return {
    files: createSourceReader().filesOf([specFile, ...files], project),
    globs: { from: nameOfSource(folder, project) || '.', patterns: sources.length > 0 ? sources : CODE },
  };
}
