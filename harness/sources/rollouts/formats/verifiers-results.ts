// verifiers 0.1: `results.jsonl`, as `state_to_output` in `utils/save_utils.py` writes it.
import { columnsNamed, fieldsOf, has, type LogFormat, textOf } from './format.js';

export const verifiersResults: LogFormat = {
  name: 'verifiers 0.1',
  claims: (cells) => has(cells, 'example_id', 'prompt', 'completion', 'reward'),
  read: ({ example_id: _id, completion, reward, metrics, ...rest }) => [
    {
      completion: textOf(completion),
      columns: columnsNamed(['prompt', 'answer', 'info', 'task']),
      // Older releases have each function's score only at the top of the row.
      scores: [['reward', reward], ...Object.entries(metrics ? fieldsOf(metrics) : rest)],
    },
  ],
};
