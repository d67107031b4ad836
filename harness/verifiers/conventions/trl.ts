// TRL 1.21: `_calculate_rewards` in trainer/grpo_trainer.py.
import {
  type ArgumentSource,
  type Binding,
  constant,
  everyColumn,
  hasKwargs,
  keywordArguments,
  promptAs,
  takes,
} from '../python/binding.js';
import { type Convention, MESSAGES, record, TEXT } from './types.js';

/** Half way through a run, since a reward may be switched off at the start or fade out at the end. */
const TRAINER_STATE = {
  global_step: 5000,
  max_steps: 10_000,
  epoch: 0.5,
  num_train_epochs: 1,
  logging_steps: 10,
  log_history: [],
  is_local_process_zero: true,
  is_world_process_zero: true,
};

const SHARED: Record<string, ArgumentSource> = {
  trainer_state: record(
    Object.fromEntries(Object.entries(TRAINER_STATE).map(([key, value]) => [key, constant(value)])),
  ),
  log_extra: { from: 'logger' },
  log_metric: { from: 'logger' },
};

export const trl: Convention = {
  name: 'TRL',
  bindingsOf({ signature, columns, overrides }) {
    if (!signature || !takes(signature, 'completions')) return [];
    if (!hasKwargs(signature) && !takes(signature, ...Object.keys(SHARED))) return [];
    const { prompt: _prompt, completion: _completion, ...others } = everyColumn(columns);
    const call = (completions: ArgumentSource): Binding => ({
      style: 'batch',
      arguments: keywordArguments(signature, columns, overrides, {
        ...others,
        prompts: promptAs(completions, columns) ?? constant(['']),
        completions,
        completion_ids: { from: 'tokens' },
        ...SHARED,
      }).map((each) => (each.source === SHARED[each.name] ? { ...each, shared: true } : each)),
    });
    if ('completions' in overrides) return [call(overrides.completions === 'messages' ? MESSAGES : TEXT)];
    // The prompt column decides. Without one, the training code makes it, in a form that the data set does not show.
    const { prompt } = columns.sample;
    if (Array.isArray(prompt)) return [call(MESSAGES), { ...call(TEXT), departure: 'text' }];
    return [call(TEXT), { ...call(MESSAGES), ...(typeof prompt === 'string' && { departure: 'messages' }) }];
  },
};
