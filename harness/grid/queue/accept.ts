import { findFrameworks } from '../../../frameworks/find.js';
import { planDigest } from '../../../ledger/plan.js';
import type { Plan } from '../../../ledger/types.js';
import { canonicalJson } from '../../base/digest.js';
import { version } from '../../base/package.js';
import { checkStored } from '../../base/stored.js';
import { listed } from '../../report/text.js';
import { loadCatalogue } from '../catalogue.js';
import { demand } from '../definition.js';
import { makePlan } from '../plan.js';
import type { PreparedGrid } from '../prepare.js';
import { type ResolvedCell, resolveCell } from '../resolve.js';
import { frameworksNamed } from '../select-frameworks.js';

/** Gives this machine's code for a plan, or throws the reason why it would not make the same runs. */
export type Accept = (plan: Plan) => Promise<PreparedGrid>;

/** Cells are resolved once, here: loaded code outlives an edit to its file, and so must its digest. */
export async function createAccept(project: string, model: string | undefined): Promise<Accept> {
  const catalogue = await loadCatalogue(project);
  const own = new Map<string, ResolvedCell | Error>();
  for (const [name, cell] of catalogue.cells) own.set(name, await resolveCell(cell, catalogue).catch((error) => error));

  const cellNamed = (name: string): ResolvedCell => {
    const cell = own.get(name);
    demand(cell, `It has no cell "${name}". Start it in a copy of the project.`);
    if (cell instanceof Error) throw cell;
    return cell;
  };

  return async (offered) => {
    demand(offered.mustfail === version, `It has mustfail ${version}, and the plan has ${offered.mustfail}.`);
    const plan = checkStored<Plan>('plan', offered, 'The plan');
    demand(
      plan.model.scripted || plan.model.name === model,
      `It serves ${model ? `model "${model}"` : 'only the scripted model'}. Start it with --model ${plan.model.name}.`,
    );
    const cells = plan.cells.map(({ name }) => cellNamed(name));
    const names = plan.frameworks.map(({ name }) => name);
    const frameworks = frameworksNamed(await findFrameworks(project), names, 'environment');
    const { name, prices, seeds, maxTurns } = plan;
    checkSame(makePlan(cells, frameworks, { name, model: plan.model, prices, seeds, maxTurns }), plan);
    return { plan, cells, frameworks };
  };
}

function checkSame(own: Plan, plan: Plan): void {
  if (planDigest(own) === planDigest(plan)) return;
  for (const { name, versions } of plan.frameworks) {
    const installed = own.frameworks.find((framework) => framework.name === name)?.versions ?? {};
    for (const [library, wanted] of Object.entries(versions)) {
      demand(installed[library] === wanted, `It has ${library} ${installed[library]}, and the plan has ${wanted}.`);
    }
  }
  const changed = plan.cells.filter(
    (cell, at) => canonicalJson([cell, plan.tasks[cell.task]]) !== canonicalJson([own.cells[at], own.tasks[cell.task]]),
  );
  const what = changed.length > 0 ? `cell ${listed(changed.map(({ name }) => name))}` : 'the frameworks';
  demand(false, `Its copy of ${what} differs from the plan's. Update its files and start it again.`);
}
