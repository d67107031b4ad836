// verl 0.9: `run_single` in experimental/reward_loop/reward_manager/naive.py.
import { type Binding, constant, everyColumn, goldOf, keywordArguments, takes } from '../python/binding.js';
import { type Convention, ROW, record, TEXT } from './types.js';

export const verl: Convention = {
  name: 'verl',
  bindingsOf({ signature, columns, overrides }) {
    if (!signature || !takes(signature, 'solution_str')) return [];
    // A data set that has not been prepared for verl yet has its further fields in the row itself.
    const { data_source = constant(''), extra_info = ROW } = everyColumn(columns);
    const call: Binding = {
      style: 'single',
      arguments: keywordArguments(signature, columns, overrides, {
        data_source,
        solution_str: TEXT,
        ground_truth: goldOf(columns),
        extra_info: record({ num_turns: constant(2), rollout_reward_scores: constant({}) }, extra_info),
      }),
    };
    if (signature.awaits) return [call];
    return [
      { ...call, thread: true },
      { ...call, departure: 'main-thread' },
    ];
  },
  note: ({ thread }) => (thread ? ', in a worker thread' : ''),
};
