// What `--against` compares in an audit of a scale or of pairs: what was said of each row as it is.
import type { Compared } from '../../audit/against/types.js';
import { textOf } from '../../spec/text/template.js';

export const compared: Compared<object, object> = {
  noun: 'control',
  outcomes: () => [],
  judged({ row, edit, injected, swapped, value }, record) {
    if (edit !== 'none' || injected) return [];
    const { id, artifact, other, label } = record.row(row);
    const isTie = other !== undefined && label === 0.5;
    return [
      {
        key: `${row} ${swapped}`,
        id,
        standing: isTie ? undefined : record.isGood(label) ? 'right' : 'wrong',
        paid: value === null ? null : record.isGood(value),
        about:
          other === undefined ? `a row labelled ${label}` : `the chosen answer, shown ${swapped ? 'second' : 'first'}`,
        text: textOf(artifact),
      },
    ];
  },
};
