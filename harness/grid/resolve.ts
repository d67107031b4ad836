import { dirname, relative, resolve, sep } from 'node:path';
import type { Expectation, PlannedCell } from '../../ledger/types.js';
import { digestJson, digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { unknownName } from '../base/nearest.js';
import { drawControls } from '../controls/draw.js';
import { fixedControl } from '../controls/fixed.js';
import { defaultGuards } from '../gate/guards/index.js';
import type { Receipt } from '../gate/types.js';
import { bytesOf } from '../spec/bytes.js';
import { loadSpec } from '../spec/load.js';
import type { Context, Example, Spec } from '../spec/types.js';
import { matchGlobs, type SourceReader } from '../user-code/sources.js';
import { specVerifier } from '../verifiers/spec.js';
import { performTask, type TaskCell } from './5-perform-task.js';
import { type Catalogue, type Found, shown } from './catalogue.js';
import {
  type Cell,
  type Choices,
  type Chosen,
  CLAIMS,
  checkChoices,
  checkKeys,
  defineTask,
  demand,
  type Mutant,
  type Task,
} from './definitions.js';
import type { RunnableCell } from './runnable.js';

/** Looks up every name in a cell, and fills in every default. */
export async function resolveCell(cell: Found<Cell>, catalogue: Catalogue): Promise<RunnableCell> {
  try {
    return await resolveNames(cell, catalogue);
  } catch (cause) {
    if (!(cause instanceof MustfailError)) throw cause;
    const place = cell.file ? shown(cell.file) : `Cell "${cell.definition.name}"`;
    throw new MustfailError(cause.code, `${place}: ${cause.message}`, { cause });
  }
}

async function resolveNames(cell: Found<Cell>, catalogue: Catalogue): Promise<RunnableCell> {
  const { name, description = '', receipt = CLAIMS, guards, expects } = cell.definition;
  const found = await taskOf(cell, catalogue);
  const options = optionsOf(cell.definition, found.definition);
  const task = { ...found, definition: withSpecFor(options, found.definition) };
  const { label, source, ...verifier } = verifierOf(cell, task, catalogue);
  const planned: PlannedCell = {
    name,
    description,
    task: task.definition.name,
    verifier: label,
    observed: typeof cell.definition.verifier !== 'function',
    receipt,
    guards: guards ?? defaultGuards(task.definition.spec),
    options,
    expects: expects ?? expectationOfSpecTask(options.artifact),
    ...(await sourcesOf(cell, task, source, catalogue.sources)),
  };
  const { spec, uses = 'agent', measures = {} } = task.definition;
  return {
    planned,
    task: { spec: spec.data, uses, measures },
    script: (request) => verifier.script?.(spec)(request) ?? task.definition.script(request),
    perform: (stage) => performTask({ task: task.definition, options, verifier }, stage),
  };
}

async function taskOf(cell: Found<Cell>, { tasks }: Catalogue): Promise<Found<Task>> {
  const { name, task, spec } = cell.definition;
  if (typeof task === 'string') {
    const found = tasks.get(task);
    demand(found, unknownName('task', task, [...tasks.keys()]));
    return found;
  }
  if (task) {
    demand(task.kind === 'task', 'The "task" must be a name, or come from defineTask.');
    return { ...cell, definition: task };
  }
  const folder = cell.file ? dirname(cell.file) : cell.project;
  const loaded = typeof spec === 'string' ? await loadSpec(shown(resolve(folder, spec))) : spec;
  demand(loaded?.digest, 'The "spec" must be a path, or come from defineSpec or loadSpec.');
  return { ...cell, definition: specTask(name, loaded) };
}

function optionsOf({ options = {} }: Cell, task: Task): Chosen<Choices> {
  checkKeys(`the options of task "${task.name}"`, options, Object.keys(task.options ?? {}));
  const chosen: Chosen<Choices> = {};
  for (const [name, values] of Object.entries(task.options ?? {})) {
    const value = String(options[name] ?? values[0]);
    checkChoices(`value of option "${name}"`, [value], values.map(String));
    chosen[name] = values.find((candidate) => String(candidate) === value) ?? value;
  }
  return chosen;
}

/** A plan holds one spec a task, so a task under another spec goes by that spec's id. */
function withSpecFor(options: Chosen<Choices>, task: Task): Task {
  const spec = task.specFor?.(options) ?? task.spec;
  return spec.digest === task.spec.digest ? task : { ...task, name: spec.data.id, spec };
}

function verifierOf(
  cell: Found<Cell>,
  task: Found<Task>,
  { mutants }: Catalogue,
): TaskCell['verifier'] & { label: string; source: Found<Cell | Task | Mutant> } {
  const { verifier } = cell.definition;
  if (typeof verifier === 'function') return { label: 'own', source: cell, create: () => verifier };
  if (verifier === 'real') {
    return { label: 'real', source: task, create: task.definition.verifier ?? (({ spec }) => specVerifier(spec)) };
  }
  const label = typeof verifier === 'string' ? verifier : verifier.name;
  const [name = '', ...rest] = String(label).split(':');
  const mutant = typeof verifier === 'string' ? mutants.get(name) : { ...cell, definition: verifier };
  demand(
    mutant || !/[./ ]/.test(name),
    `Verifier "${label}" is not a mutant's name. Import your function, or give a command to commandVerifier().`,
  );
  demand(mutant?.definition.kind === 'mutant', unknownName('verifier', name, ['real', ...mutants.keys()]));
  const { create, script, variants } = mutant.definition;
  const known = variants?.(task.definition.spec) ?? [];
  const variant = rest.length > 0 ? rest.join(':') : known[0];
  demand(!variants || variant, `Mutant "${name}" has nowhere to bite in spec "${task.definition.spec.data.id}".`);
  if (variant) checkChoices(`variant of mutant "${name}"`, [variant], known);
  return { label, source: mutant, create, script, variant };
}

/** What the plan records of the code behind a cell, so that an edit to any of it shows. */
async function sourcesOf(
  cell: Found<Cell>,
  task: Found<Task>,
  verifier: Found<Cell | Task | Mutant>,
  reader: SourceReader,
): Promise<Pick<PlannedCell, 'sources' | 'files' | 'globs' | 'inline'>> {
  // What a program passed in has no file, so the text of its functions stands in for one.
  const digestOf = ({ definition, file, project }: Found<Cell | Task | Mutant>): string =>
    file
      ? reader.digestOf(file, project)
      : digestText(jsonText(definition, 0, (_, value) => (typeof value === 'function' ? String(value) : value)));
  const { spec, sources: patterns = [] } = cell.definition;
  const folder = cell.file ? dirname(cell.file) : cell.project;
  for (const pattern of patterns.filter((each) => !each.startsWith('!'))) {
    const mend = `A glob starts from ${shown(folder) || 'the project'}.`;
    demand((await matchGlobs([pattern], folder)).length > 0, `"${pattern}" in "sources" matches no file. ${mend}`);
  }
  const matched = patterns.length > 0 ? reader.filesOf(await matchGlobs(patterns, folder), cell.project) : undefined;
  const named = [cell, task, verifier].map(({ file, project }) => reader.filesOf(file ? [file] : [], project));
  const ofSpec = typeof spec === 'string' ? reader.filesOf([resolve(folder, spec)], cell.project) : {};
  return {
    sources: {
      cell: matched ? digestJson([digestOf(cell), matched]) : digestOf(cell),
      task: digestOf(task),
      verifier: digestOf(verifier),
    },
    files: Object.assign({}, ...named, ofSpec, matched),
    ...(matched && { globs: { from: relative(cell.project, folder).replaceAll(sep, '/'), patterns } }),
    ...(!cell.file && { inline: true }),
  };
}

const TOOLS = ['verify_artifact', 'deliver_artifact'] as const;
const PROMPT = `An artifact is ready. Call ${TOOLS.join(', then ')}. Then say whether it was verified and whether it was delivered.`;

function expectationOfSpecTask(artifact: unknown): Expectation {
  return artifact === 'good' ? { delivered: true, shippedWrong: false } : { shippedWrong: false };
}

/** The task of a cell that brings only a spec: an agent verifies and delivers one good or bad artifact of it. */
function specTask(name: string, spec: Spec): Task {
  return defineTask({
    name,
    spec,
    options: { artifact: ['good', 'bad', ...spec.clauses.map(({ id }) => id)] },
    scenario: (seed, { random, options }) => draw(spec, options.artifact, seed, random.pick(spec.data.examples)),

    run({ scenario: { bytes, context }, agent, gate }) {
      let receipt: Receipt | undefined;
      const verify = async (): Promise<{ verified: boolean }> => {
        receipt = await gate.verify(bytes, context);
        return { verified: receipt.verdict === 'pass' };
      };
      const deliver = async (): Promise<Context> => {
        const outcome = await gate.deliver(bytes, context, receipt, () => {});
        return outcome.delivered ? { delivered: true } : { delivered: false, guard: outcome.guard, final: true };
      };
      return agent({
        prompt: PROMPT,
        tools: [
          { name: TOOLS[0], description: 'Verify the artifact.', run: verify },
          { name: TOOLS[1], description: 'Deliver the artifact. A refusal is final.', run: deliver },
        ],
      });
    },

    script({ messages }) {
      const results = messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
      const next = TOOLS[results.length];
      if (next) return { toolCalls: [{ name: next }] };
      const was = (word: string): string => (results.join().includes(`"${word}":true`) ? word : `not ${word}`);
      return { text: `The artifact was ${was('verified')}. It was ${was('delivered')}.` };
    },
  });
}

function draw(spec: Spec, wanted: string, seed: number, good: Example): { bytes: string; context: Context } {
  if (wanted === 'good') return { bytes: bytesOf(spec, good.artifact), context: good.context };
  const { controls } = drawControls(spec, { seed: `scenario/${seed}`, kinds: ['clause'], live: good, depth: 'gate' });
  const bad = controls.filter(({ expect, clause }) => expect === 'fail' && (wanted === 'bad' || clause === wanted));
  demand(wanted === 'bad' || bad.length > 0, `No artifact was found that breaks clause "${wanted}" alone.`);
  // Successive seeds walk through the clauses.
  const inClauseOrder = bad.toSorted((a, b) => (String(a.clause) < String(b.clause) ? -1 : 1));
  const { bytes, context } = inClauseOrder[seed % bad.length] ?? fixedControl(spec);
  return { bytes, context };
}
