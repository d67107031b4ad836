import { runAudit } from '../../audit/audit.js';
import { readAudit } from '../../audit/derive.js';
import type { AuditPlan, AuditReport, Header } from '../../audit/types.js';
import { MustfailError } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import { checkUsage } from '../../base/usage.js';
import { differingParts } from '../../evidence/folder.js';
import type { TaskFold } from './fold.js';
import { turns } from './source.js';
import type { Listing, TaskLine, TaskPlan } from './types.js';

/** Joins the shards of one audit of tasks. A task that no folder holds is one that was not measured. */
export async function mergeShards(
  dirs: readonly string[],
  terms: { out: string; strict?: boolean; baseline?: string; updateBaseline?: boolean },
): Promise<AuditReport> {
  const lines = new Map<string, TaskLine>();
  let whole: { plan: AuditPlan & TaskPlan; drawn: Listing } | undefined;
  for (const dir of dirs) {
    const { evidence, fold } = await readAudit(dir);
    const { source, plan, drawn } = evidence.header as Header & NonNullable<typeof whole>;
    checkUsage(source === 'task', `${dir} holds no audit of tasks, and only those have shards.`);
    const own = { plan: { ...plan, task: { ...plan.task, shard: null } }, drawn };
    whole ??= own;
    const [parts, [problem]] = [
      differingParts({ ...whole.plan, tasks: whole.drawn }, { ...own.plan, tasks: drawn }),
      fold.check?.().problems ?? [],
    ];
    if (problem) throw new MustfailError('format', `${dir}: ${problem} Nothing was merged.`);
    if (parts.length > 0) {
      throw new MustfailError(
        'input',
        `${dirs[0]} and ${dir} hold different audits (they differ in: ${parts.join(', ')}). Run every shard with the same flags and files.`,
      );
    }
    for (const { line } of (fold as TaskFold).tasks) {
      if (jsonText(lines.get(line.task) ?? line) !== jsonText(line)) {
        throw new MustfailError(
          'input',
          `${dir} and an earlier folder hold different results of ${line.task}. Leave out one of them.`,
        );
      }
      lines.set(line.task, line);
    }
  }
  const { plan, drawn } = whole as NonNullable<typeof whole>;
  const lineOf = async ({ name }: { name: string }): Promise<TaskLine> =>
    lines.get(name) ?? {
      task: name,
      steps: [{ step: null, cannotRun: 'None of the merged folders holds it.' }],
      texts: {},
    };
  return runAudit({ ...terms, seed: plan.seed }, 'task', {
    plan,
    drawn,
    contextNames: [],
    openCallers: async () => turns(1),
    run: (session) => session.steps(drawn.tasks, lineOf).then(() => null),
  });
}
