import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readAttempts } from '../../ledger/folder.js';
import { plannedRuns } from '../../ledger/plan.js';
import { needsRetry } from '../../ledger/run/outcome.js';
import type { Plan } from '../../ledger/types.js';
import { digestJson } from '../base/digest.js';
import { planChanges } from '../grid/extend.js';
import type { RunKind } from '../grid/kinds.js';
import { CONCURRENCY, type GridOptions } from '../grid/options.js';
import { fingerprintOf } from '../user-code/fingerprint.js';
import { readSource } from '../user-code/sources.js';

/** How the engine runs a user's own program. */
export const pipelineRuns: RunKind = {
  prepare: async (options, recorded, askWorkers) =>
    (await import('./plan.js')).preparePipeline(options, recorded, askWorkers !== undefined),
  accept: async (offered, project) => (await import('./plan.js')).acceptPipeline(offered, project),
  // The runs share the program's folder.
  concurrency: CONCURRENCY.pipeline,
  choosesModels: true,
  fingerprint: fingerprintOfProgram,

  async outdated(folder, _grid, options) {
    const { dir, plan } = folder;
    const runs = plannedRuns(plan);
    const made = runs.filter((run) => readAttempts(dir, run).length > 0);
    if (runs.every((run) => !needsRetry(readAttempts(dir, run)))) {
      return { runs: made, why: 'The last command had finished, and the program may behave otherwise now.' };
    }
    const why = "The program's settings or variables are not those of the last command.";
    return { runs: folder.wasBegunWith(fingerprintOfProgram(plan, dir, options)) ? [] : made, why };
  },

  /** Hooks that could not be placed leave a plan with no run, and an edit to the program leaves none to keep. */
  extendsUnasked(held, wanted, dir) {
    const withoutFiles = (of: Plan): Plan => ({ ...of, cells: of.cells.map((cell) => ({ ...cell, files: {} })) });
    return !existsSync(join(dir, 'runs')) || planChanges(withoutFiles(held), withoutFiles(wanted)).length === 0;
  },

  changedSources({ pipeline }, project, reader) {
    const { file = '', digest } = pipeline ?? {};
    if (reader.filesOf([resolve(project, file)], project)[file] === digest) return [];
    return [{ cell: 'untouched', message: `${file} has changed since the evidence was made.` }];
  },
};

function fingerprintOfProgram({ cells, pipeline }: Plan, out: string, options: GridOptions): string {
  const { project = process.cwd(), python = '' } = options;
  const file = resolve(project, String(pipeline?.file));
  const files = [file, ...cells.flatMap(({ files = {} }) => Object.keys(files).map((name) => resolve(project, name)))];
  const commands = [readSource(file)];
  return digestJson([python, fingerprintOf({ commands, files, planned: files, folder: dirname(file), out })]);
}
