// A log of real completions as the source of an audit: the usual audit on its problems, and then the log itself.

import { basename, resolve } from 'node:path';
import type { AnyInput } from '../../audit/request.js';
import type { Session, Source } from '../../audit/source.js';
import { checkCount, checkUsage } from '../../base/usage.js';
import { assignmentsOf } from '../../verifiers/labels.js';
import { caseOptionsOf } from '../cases/cases.js';
import { datasetSource } from '../dataset/source.js';
import type { DatasetLine } from '../dataset/types.js';
import { compared } from './compared.js';
import { RolloutsFold } from './fold.js';
import { ROLES } from './formats/table.js';
import { joinTo, unjoined } from './join.js';
import { type Log, rolloutsIn } from './log.js';
import { type Scoring, scoreLog } from './score.js';
import { ROLLOUTS_SENTENCES } from './sentences.js';
import { noGolds, surveyLog } from './survey.js';
import type { LogContents, RolloutsLine, RolloutsPlan } from './types.js';
import { rolloutsWords } from './words.js';

/** The usual audit tries this many problems. It chooses them from more, so that rare shapes of gold are among them. */
const PROBLEMS_TRIED = 200;
const PROBLEMS_KEPT = 2000;

export const rolloutsSource: Source<RolloutsPlan, LogContents, RolloutsLine> = {
  schema: 'audit-rollouts',
  fold: (plan, contents) => new RolloutsFold(plan, contents),
  sentences: ROLLOUTS_SENTENCES,
  words: rolloutsWords,
  compared,
  details: () => import('./details.js'),

  async prepare(input, common) {
    const { dataset, columns = null, labels = null, rows = PROBLEMS_TRIED } = input;
    const log = logOf(input);
    checkCount('rows', rows);
    const asked = input.gold ?? log.named.gold;
    checkUsage(dataset === undefined || asked !== undefined, '--dataset needs --gold.');
    checkUsage(dataset !== undefined || log.named.key === undefined, '--columns key= needs --dataset.');
    const join = dataset === undefined ? undefined : await joinTo(dataset, asked as string, log.named.key);
    async function* rollouts() {
      for await (const batch of rolloutsIn(log)) yield join ? batch.map(join) : batch;
    }
    const only = common.control === null ? undefined : Number(/^row-(\d+)$/.exec(common.control)?.[1]);
    const { gold, problems, contents, ...found } = await surveyLog(log, rollouts(), {
      gold: asked,
      grader: typeof input.verifier === 'function' ? input.verifier.name : (input.verifier?.split('#')[1] ?? ''),
      seed: common.seed,
      mostProblems: Math.max(rows, PROBLEMS_KEPT),
      only,
    });
    if (gold === undefined)
      throw dataset === undefined ? noGolds(log, asked, found.columns) : unjoined(log.source, dataset);

    // Under a bound on calls, half of them are kept for the log.
    const forLog = common.maxCalls === null ? 0 : Math.min(contents.count, common.maxCalls >> 1);
    const maxCalls = common.maxCalls === null ? null : common.maxCalls - forLog;
    let scoring: Pick<Scoring, 'inferred' | 'asker' | 'paid'> | undefined;
    const usual = await datasetSource.prepare(
      { ...input, dataset: resolve(log.source), gold, rows },
      { ...common, maxCalls },
      {
        async *rows() {
          yield problems;
        },
        templates: contents.templates,
        onInferred(inferred, asker, paid) {
          scoring = { inferred, asker, paid };
        },
      },
    );
    return {
      ...usual,
      plan: { ...usual.plan, rollouts: { columns, labels, joined: dataset === undefined ? null : basename(dataset) } },
      drawn: { ...usual.drawn, log: contents },
      async run(session) {
        await usual.run(session as Session<DatasetLine>);
        if (scoring === undefined) return null;
        // The asker has no calls left for a grader that hangs on every one.
        const isHung = common.maxCalls === null && scoring.asker.left === 0;
        const left = isHung ? 0 : scoring.asker.left + forLog;
        await scoreLog(session, rollouts(), {
          ...scoring,
          left,
          only,
          contents,
          path: usual.drawn.path,
          seed: common.seed,
        });
        return null;
      },
    };
  },
};

function logOf({ rollouts: source, columns, labels, gold, dataset }: AnyInput): Log {
  checkUsage(typeof source === 'string', 'Give the path of the rollouts as a text.');
  const named = Object.fromEntries(assignmentsOf('--columns', columns, ROLES));
  checkUsage(
    gold === undefined || named.gold === undefined,
    'Name the golds with --gold or in --columns, and not with both.',
  );
  if (dataset === undefined && gold !== undefined) named.gold = gold;
  return { source, named, labels: caseOptionsOf({ labels }).labels, otherFiles: new Set() };
}
