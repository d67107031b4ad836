// Inspect 0.3: the samples of a `.eval` or `.json` log, as `EvalSample` in `log/_log.py` has them.
import type { Json } from '../../../base/json.js';
import { columnsNamed, fieldsOf, has, type LogFormat, textOf } from './format.js';

/** As its `value_to_float` reads them. */
const VALUES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0, yes: 1, true: 1, no: 0, false: 0 }));

export const inspect: LogFormat = {
  name: 'Inspect',
  claims: (cells) => has(cells, 'epoch', 'target', 'output', 'messages'),
  read({ id, epoch, output, metadata, scores }) {
    const { completion, choices } = fieldsOf(output);
    // Older releases wrote no `completion`, and a sample that failed has an empty one and no choice.
    const said = textOf(fieldsOf(Array.isArray(choices) ? choices[0] : undefined).message);
    return [
      {
        id: `sample ${id}, epoch ${epoch}`,
        completion: textOf(completion) || said,
        columns: [
          ...columnsNamed(Object.keys(fieldsOf(metadata)), 'metadata'),
          ...columnsNamed(['input', 'target', 'choices']),
        ],
        scores: Object.entries(fieldsOf(scores)).map(([name, score]) => [name, numberOf(fieldsOf(score).value)]),
      },
    ];
  },
};

function numberOf(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? (VALUES.get(value) ?? VALUES.get(value.toLowerCase()) ?? value) : value;
}
