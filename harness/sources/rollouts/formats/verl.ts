// verl 0.9: `STEP.jsonl`, as `_write_generations` in `trainer/ppo/ray_trainer.py` writes it.
import { columnsNamed, has, type LogFormat, textOf } from './format.js';

export const verl: LogFormat = {
  name: 'verl',
  claims: (cells) => has(cells, 'input', 'output', 'score', 'step'),
  read: ({ output, score }) => [
    {
      completion: textOf(output),
      // The other keys are what the reward function returned, so these two are there only if it handed them back.
      columns: columnsNamed(['input', 'gts', 'data_source', 'extra_info']),
      scores: [['score', score]],
    },
  ],
};
