// TRL 1.21: `completions/completions_STEP.parquet`, as `log` in `trainer/grpo_trainer.py` writes it.
import { columnsNamed, has, type LogFormat, textOf } from './format.js';

export const trl: LogFormat = {
  name: 'TRL',
  claims: (cells) => has(cells, 'step', 'prompt', 'completion', 'advantage'),
  read({ step: _step, advantage: _advantage, completion, ...rest }) {
    // Each reward function has a column, and so has whatever one of them gave to `log_extra`.
    const isScore = (name: string): boolean => typeof (rest[name] ?? 0) === 'number';
    const names = Object.keys(rest);
    return [
      {
        completion: textOf(completion),
        columns: columnsNamed(names.filter((name) => !isScore(name))),
        scores: names.filter(isScore).map((name) => [name, rest[name]]),
      },
    ];
  },
};
