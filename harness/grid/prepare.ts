import { findFrameworks } from '../../frameworks/find.js';
import type { FrameworkEntry } from '../../frameworks/types.js';
import { readPlan } from '../../ledger/folder.js';
import type { Plan } from '../../ledger/types.js';
import { loadPrices, priceOf } from '../../recorder/prices.js';
import type { Prices, Wire } from '../../recorder/types.js';
import { spokenWires } from '../../recorder/wires.js';
import { MustfailError } from '../base/error.js';
import { checkUsage } from '../base/usage.js';
import { loadCatalogue } from './catalogue.js';
import { DEFAULTS, type GridOptions } from './options.js';
import { makePlan } from './plan.js';
import { checkRecordedCells, checkReplayable } from './replay.js';
import { type ResolvedCell, resolveCell } from './resolve.js';
import { selectCells } from './select.js';
import { frameworksNamed, usableFrameworks } from './select-frameworks.js';

const SCRIPTED = 'scripted';

/** A plan, with the code that carries it out. */
export interface PreparedGrid {
  plan: Plan;
  cells: ResolvedCell[];
  frameworks: FrameworkEntry[];
}

/** Which wire formats are spoken where a model is served. */
type AskWires = (model: string) => Promise<Wire[]>;

/** `askWorkers` stands in for the endpoint when only the workers of a queue have one. */
export async function prepareGrid(options: GridOptions, askWorkers?: AskWires): Promise<PreparedGrid> {
  const { project = process.cwd(), grid, replay, shard, endpoint } = options;
  const remote = (options.model ?? SCRIPTED) === SCRIPTED ? undefined : askWorkers;
  const askWires: AskWires | undefined = endpoint ? (model) => spokenWires(endpoint, model) : remote;
  const recorded = replay === undefined ? undefined : readPlan(replay);
  const name = modelName(options, recorded, askWires !== undefined);
  const seeds = seedsOf(options.seeds ?? recorded?.seeds ?? DEFAULTS.seeds);

  const catalogue = await loadCatalogue(project);
  const recordedCells = grid ? undefined : recorded?.cells.map((cell) => cell.name);
  if (!options.cells) checkRecordedCells(recordedCells ?? [], catalogue);
  const selection = selectCells(catalogue, { grid, cells: options.cells ?? recordedCells, project });
  const cells: ResolvedCell[] = [];
  for (const cell of selection.cells) cells.push(await resolveCell(cell, catalogue));

  const { frameworks, wire } = await chooseFrameworks(options, cells, name, recorded, askWires);
  const plan = makePlan(cells, frameworks, {
    name: recorded && !grid && !options.cells ? recorded.name : selection.name,
    model: recorded?.model ?? { name, scripted: !askWires, wire },
    prices: recorded?.prices ?? pricesOf(name, options.prices),
    seeds,
    maxTurns: options.maxTurns ?? recorded?.maxTurns ?? DEFAULTS.maxTurns,
    shard: shard ?? recorded?.shard,
  });
  if (recorded) checkReplayable(plan, recorded);
  return { plan, cells, frameworks };
}

function modelName({ model, endpoint }: GridOptions, recorded: Plan | undefined, served: boolean): string {
  if (recorded) {
    const { name } = recorded.model;
    checkUsage(!endpoint, 'A replay calls no endpoint. Leave out --base-url.');
    checkUsage(!model || model === name, `The recording is of model "${name}", not "${model}".`);
    return name;
  }
  const named = model !== undefined && model !== SCRIPTED;
  checkUsage(named || !endpoint, 'Name the model that the endpoint serves, with --model.');
  checkUsage(served || !named, `Model "${model}" needs an endpoint.`);
  return model ?? SCRIPTED;
}

function seedsOf(seeds: readonly number[]): number[] {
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
  { project = process.cwd(), frameworks: asked, onNote = () => {} }: GridOptions,
  cells: ResolvedCell[],
  model: string,
  recorded: Plan | undefined,
  askWires: AskWires | undefined,
): Promise<{ frameworks: FrameworkEntry[]; wire: Wire }> {
  const known = await findFrameworks(project);
  const needsAgent = cells.some(({ task }) => task.uses !== 'model');
  const names = asked ?? recorded?.frameworks.map(({ name }) => name);
  const named = names && frameworksNamed(known, names, asked ? 'usage' : 'environment');
  const mustAsk = askWires && (!named || !needsAgent);
  const wires = mustAsk ? await askWires(model) : 'all';
  const frameworks = needsAgent ? (named ?? usableFrameworks(known, wires, onNote)) : [];
  if (needsAgent && frameworks.length === 0) {
    throw new MustfailError(
      'endpoint',
      'No installed framework speaks a wire format that the endpoint does. Check --base-url.',
    );
  }
  const spoken = wires === 'all' ? frameworks.map(({ wire }) => wire) : wires;
  return { frameworks, wire: spoken.includes('chat') ? 'chat' : (spoken[0] ?? 'chat') };
}
