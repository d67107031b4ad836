import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findFrameworks } from '../../frameworks/find.js';
import type { FrameworkEntry } from '../../frameworks/types.js';
import { readPlan } from '../../ledger/folder.js';
import { plannedRuns } from '../../ledger/plan.js';
import type { Plan, PlannedTask } from '../../ledger/types.js';
import { FORMAT } from '../../ledger/types.js';
import { priceOf } from '../../recorder/cost.js';
import { someParams } from '../../recorder/params.js';
import { loadPrices } from '../../recorder/prices.js';
import type { Prices, Wire } from '../../recorder/types.js';
import { hostedWires, spokenWires } from '../../recorder/wires.js';
import { canonicalJson, digestJson } from '../base/digest.js';
import { type ErrorCode, MustfailError } from '../base/error.js';
import { version } from '../base/package.js';
import { listed } from '../base/printable.js';
import { checkKnown, checkUsage } from '../base/usage.js';
import { keepingOldCells } from '../migrations/grid.js';
import { type Catalogue, loadCatalogue, selectCells } from './catalogue.js';
import { demand } from './definitions.js';
import { DEFAULTS, type GridOptions } from './options.js';
import { resolveCell } from './resolve.js';
import type { RunnableCell } from './runnable.js';

const SCRIPTED = 'scripted';

/** A plan, with the code that carries it out. */
export interface PreparedGrid {
  plan: Plan;
  cells: RunnableCell[];
  frameworks: FrameworkEntry[];
}

/** Which wire formats are spoken where a model is served. */
export type AskWires = (model: string) => Promise<Wire[]>;

/** `askWorkers` stands in for the endpoint when only the workers of a queue have one. */
export async function prepareGrid(options: GridOptions, askWorkers?: AskWires): Promise<PreparedGrid> {
  const { grid, replay, shard, endpoint } = options;
  const remote = (options.model ?? SCRIPTED) === SCRIPTED ? undefined : askWorkers;
  const askWires: AskWires | undefined = endpoint ? (model) => spokenWires(endpoint, model) : remote;
  const recorded = replay === undefined ? undefined : readPlan(replay);
  const name = modelName(options, recorded, askWires !== undefined);
  const seeds = seedsOf(options.seeds ?? recorded?.seeds ?? DEFAULTS.seeds);

  const { name: selected, cells } = await cellsOf(options, recorded);
  const { frameworks, wire } = await chooseFrameworks(options, cells, name, recorded, askWires);
  const params = someParams(options.params);
  const plan = makePlan(cells, frameworks, {
    name: recorded && !grid && !options.cells ? recorded.name : selected,
    model: recorded?.model ?? { name, scripted: !askWires, wire, ...(params && { params }) },
    prices: recorded?.prices ?? pricesOf(name, options.prices),
    seeds,
    maxTurns: options.maxTurns ?? recorded?.maxTurns ?? DEFAULTS.maxTurns,
    shard: shard ?? recorded?.shard,
  });
  if (recorded) checkReplayable(plan, recorded);
  return { plan: recorded ? keepingOldCells(plan, [recorded]) : plan, cells, frameworks };
}

/** The cells that the options ask for, or else those of the recording, and what their folder is named for. */
async function cellsOf(
  { project = process.cwd(), grid, cells: asked }: GridOptions,
  recorded: Plan | undefined,
): Promise<{ name: string; cells: RunnableCell[] }> {
  const catalogue = await loadCatalogue(project);
  const recordedCells = grid ? undefined : recorded?.cells.map((cell) => cell.name);
  if (!asked) checkRecordedCells(recordedCells ?? [], catalogue);
  const selection = selectCells(catalogue, { grid, cells: asked ?? recordedCells, project });
  const cells: RunnableCell[] = [];
  for (const cell of selection.cells) cells.push(await resolveCell(cell, catalogue));
  return { name: selection.name, cells };
}

function modelName(
  { model, endpoint, wire, params }: GridOptions,
  recorded: Plan | undefined,
  served: boolean,
): string {
  if (recorded) {
    const { name } = recorded.model;
    checkUsage(!endpoint, 'A replay calls no endpoint. Leave out --base-url.');
    checkUsage(!model || model === name, `The recording is of model "${name}", not "${model}".`);
    checkUsage(
      !wire || wire === recorded.model.wire,
      `The recording is in the ${recorded.model.wire} format. Leave out --wire.`,
    );
    checkUsage(
      !someParams(params) || canonicalJson(params) === canonicalJson(recorded.model.params ?? {}),
      'The recording was made with other parameters, and a replay takes those. Leave out --param.',
    );
    return name;
  }
  const named = model !== undefined && model !== SCRIPTED;
  checkUsage(named || !endpoint, 'Name the model that the endpoint serves, with --model.');
  checkUsage(served || !named, `Model "${model}" needs an endpoint.`);
  return model ?? SCRIPTED;
}

export function seedsOf(seeds: readonly number[]): number[] {
  if (!Array.isArray(seeds) || seeds.length === 0 || !seeds.every((seed) => Number.isSafeInteger(seed) && seed >= 0)) {
    throw new MustfailError('usage', 'Give the seeds as a list of whole numbers, such as [1, 2, 3].');
  }
  return [...new Set(seeds)].sort((a, b) => a - b);
}

/** Only this model's price, so that a new price for another model does not make a new plan. */
function pricesOf(model: string, file: string | undefined): Prices {
  const price = priceOf(model, loadPrices(file));
  return price ? { [model]: price } : {};
}

async function chooseFrameworks(
  options: GridOptions,
  cells: RunnableCell[],
  model: string,
  recorded: Plan | undefined,
  askWires: AskWires | undefined,
): Promise<{ frameworks: FrameworkEntry[]; wire: Wire }> {
  const { project = process.cwd(), frameworks: asked, wire: given, onNote = () => {} } = options;
  const known = await findFrameworks(project);
  const needsAgent = cells.some(({ task }) => task.uses === 'agent');
  const names = asked ?? recorded?.frameworks.map(({ name }) => name);
  const named = names && frameworksNamed(known, names, asked ? 'usage' : 'environment');
  if (recorded) return { frameworks: needsAgent ? speakingAs(recorded, named ?? []) : [], wire: recorded.model.wire };

  const spoken = await wiresOnOffer(options, model, askWires, needsAgent && named !== undefined);
  // Only OpenAI's own API is listed as speaking Responses without being asked to.
  const wanted = given ?? (spoken?.includes('responses') ? hostedDefault(options) : undefined);
  const inWanted = (framework: FrameworkEntry): FrameworkEntry =>
    wanted && framework.wires.includes(wanted) ? { ...framework, wire: wanted } : framework;
  const frameworks = needsAgent
    ? (named?.map(inWanted) ?? usableFrameworks(known.map(inWanted), spoken, given, onNote))
    : [];
  for (const { name, wire, wires } of frameworks) {
    checkUsage(
      !given || wire === given,
      `Framework "${name}" speaks only ${wires.join(' and ')}. Leave it out, or change --wire.`,
    );
  }
  if (needsAgent && frameworks.length === 0) {
    throw new MustfailError(
      'endpoint',
      'No installed framework speaks a wire format that the endpoint does. Check --base-url.',
    );
  }
  const usable = (named && needsAgent ? undefined : spoken) ?? frameworks.map(({ wire }) => wire);
  return { frameworks, wire: wanted ?? (usable.includes('chat') ? 'chat' : (usable[0] ?? 'chat')) };
}

/** The wire formats that may be used, or `undefined` if any may. */
async function wiresOnOffer(
  { wire, endpoint }: GridOptions,
  model: string,
  askWires: AskWires | undefined,
  named: boolean,
): Promise<Wire[] | undefined> {
  if (wire) return [wire];
  // Named frameworks bring their own formats, so the endpoint is spared the question.
  return endpoint && named ? hostedWires(endpoint, model) : askWires?.(model);
}

/** The Responses API refuses these fields, so whoever sets one means chat completions. */
const CHAT_FIELDS = ['reasoning_effort', 'max_tokens', 'max_completion_tokens', 'response_format', 'seed', 'stop'];

/** OpenAI's newest models take tools only in Responses. A folder that was begun in chat completions goes on in them. */
function hostedDefault({ params = {}, out }: GridOptions): Wire {
  if (out !== undefined && existsSync(join(out, 'plan.json'))) return readPlan(out).model.wire;
  return CHAT_FIELDS.some((name) => name in params) ? 'chat' : 'responses';
}

/** The frameworks, each in the wire format that a plan gave it. */
export function speakingAs(plan: Plan, frameworks: FrameworkEntry[]): FrameworkEntry[] {
  return frameworks.map((framework) => {
    const wire = plan.frameworks.find(({ name }) => name === framework.name)?.wire;
    return wire && framework.wires.includes(wire) ? { ...framework, wire } : framework;
  });
}

type Settings = Pick<Plan, 'name' | 'model' | 'prices' | 'seeds' | 'maxTurns' | 'shard'>;

/** All that affects what the runs produce, and nothing about how they travel. */
export function makePlan(cells: RunnableCell[], frameworks: FrameworkEntry[], settings: Settings): Plan {
  const { name, shard, ...rest } = settings;
  return {
    format: FORMAT,
    name,
    mustfail: version,
    ...rest,
    frameworks: frameworks.map(({ name, wire, versions }) => ({ name, wire, versions: versions ?? {} })),
    tasks: plannedTasks(cells),
    cells: cells.map(({ planned }) => planned),
    ...(shard && { shard }),
  };
}

function plannedTasks(cells: RunnableCell[]): Plan['tasks'] {
  const tasks = new Map<string, PlannedTask>();
  for (const { planned, task } of cells) {
    const same = digestJson(tasks.get(planned.task) ?? task) === digestJson(task);
    demand(same, `Two different tasks are named "${planned.task}". Rename one.`);
    tasks.set(planned.task, task);
  }
  return Object.fromEntries(tasks);
}

/** `ifMissing` says whose problem a missing one is: the user's who named it, or the machine's that replays it. */
export function frameworksNamed(
  known: FrameworkEntry[],
  names: readonly string[],
  ifMissing: ErrorCode,
): FrameworkEntry[] {
  const all = known.map(({ name }) => name);
  for (const name of names) checkKnown('framework', name, all);
  // In the order found, so that the order of the names does not make another plan.
  const named = known.filter(({ name }) => names.includes(name));
  const missing = named
    .filter(({ versions }) => versions === null)
    .map(({ name, install }) => `Framework "${name}" is not installed. Install it with: ${install}`);
  if (missing.length > 0) throw new MustfailError(ifMissing, missing.join('\n'));
  return named;
}

/** Every framework that is installed and whose wire format the endpoint speaks. It says which it left out. */
function usableFrameworks(
  known: FrameworkEntry[],
  wires: readonly Wire[] | undefined,
  given: Wire | undefined,
  onNote: (text: string) => void,
): FrameworkEntry[] {
  return known.filter(({ name, wire, versions, install }) => {
    const spoken = wires?.includes(wire) ?? true;
    if (versions === null) onNote(`Leaving out ${name}: it is not installed (${install}).`);
    else if (!spoken && given) onNote(`Leaving out ${name}: it does not speak the ${given} format.`);
    else if (!spoken) onNote(`Leaving out ${name}: the endpoint does not speak its wire format, ${wire}.`);
    return versions !== null && spoken;
  });
}

function checkRecordedCells(names: readonly string[], { cells }: Catalogue): void {
  const lacking = names.filter((name) => !cells.has(name));
  if (lacking.length === 0) return;
  throw new MustfailError(
    'environment',
    `A replay needs the code of ${listed(lacking)}, which is not under cells/ here. Replay from the project that recorded it.`,
  );
}

/** Refuses a plan that asks for runs which the recording lacks, or for which other requests must be expected. */
export function checkReplayable(plan: Plan, recorded: Plan): void {
  const lacking = (what: string, wanted: (string | number)[], held: (string | number)[]): void => {
    const known = new Set(held);
    const missing = wanted.find((item) => !known.has(item));
    checkUsage(
      missing === undefined,
      `The recording has no ${what} ${missing}. It has ${listed(held.map(String), 30)}.`,
    );
  };
  const names = (items: { name: string }[]): string[] => items.map(({ name }) => name);
  lacking('cell', names(plan.cells), names(recorded.cells));
  lacking('framework', names(plan.frameworks), names(recorded.frameworks));
  lacking('seed', plan.seeds, recorded.seeds);
  if (recorded.shard) {
    const held = new Set(plannedRuns(recorded).map(canonicalJson));
    checkUsage(
      plannedRuns(plan).every((run) => held.has(canonicalJson(run))),
      'The recording is one shard, and lacks some of these runs. Replay it whole, or merge the shards first.',
    );
  }

  for (const { name, versions } of plan.frameworks) {
    const then = recorded.frameworks.find((framework) => framework.name === name)?.versions ?? {};
    if (canonicalJson(then) === canonicalJson(versions)) continue;
    throw new MustfailError(
      'environment',
      `${name} was recorded with ${pinned(then)}, but ${pinned(versions)} is installed. Install the recorded versions to replay it.`,
    );
  }
}

function pinned(versions: Record<string, string>): string {
  return Object.entries(versions)
    .map(([name, version]) => `${name}@${version}`)
    .join(' ');
}
