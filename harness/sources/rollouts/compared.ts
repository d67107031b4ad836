// What `--against` compares in an audit of a log: the rollouts, and not the audit's own answers.
import type { Compared } from '../../audit/against/types.js';
import { asWritten } from '../dataset/values/number.js';
import type { RolloutsFold } from './fold.js';
import type { RolloutsLine } from './types.js';

export const compared: Compared<RolloutsLine, RolloutsFold> = {
  noun: 'rollout',
  template: ({ usual }) => usual.setup?.template,
  outcomes: (line, fold) =>
    ('rollouts' in line ? line.rollouts : []).map((scored) => {
      const { row, place, gold, completion, standing, paid } = fold.judge(scored);
      return {
        key: row,
        id: `row-${row}`,
        standing,
        paid,
        about: `${place}, for ${asWritten(gold)}`,
        text: completion,
      };
    }),
};
