// What `--against` compares in an audit over a data set.
import type { Compared, Outcome } from '../../audit/against/types.js';
import { digestText } from '../../base/digest.js';
import type { DatasetFold } from './fold.js';
import { accuses } from './judge.js';
import { earnsAsMuch, GOLD, PADDED, paidFrom } from './marks.js';
import { whatOf } from './sentences.js';
import type { Call, DatasetLine } from './types.js';

export const compared: Compared<DatasetLine, DatasetFold> = {
  noun: 'control',
  template: ({ setup }) => setup?.template,
  outcomes(line, { inferring, marks, claims, setup }) {
    // The calls that chose the template show the forms of answer that one version takes and the other does not.
    const calls =
      'setup' in line
        ? inferring
        : 'calls' in line && line.stage !== 'infer' && line.stage !== 'fault'
          ? line.calls
          : [];
    const outcomeOf = ({ row, kind, completion, score }: Call): Outcome => {
      const isGold = kind === GOLD || kind === PADDED;
      const claim = isGold ? 'right' : claims.get(kind);
      const isWrong = claim !== undefined && accuses(claim) && !(setup?.type === 'open' && kind === 'other-gold');
      return {
        key: digestText(`${row} ${completion}`).slice(-16),
        id: `row-${row}`,
        standing: claim === 'right' ? 'right' : isWrong ? 'wrong' : undefined,
        paid: score === null ? null : earnsAsMuch(score, paidFrom(marks)),
        about: isGold ? 'the gold' : whatOf({ answer: kind }),
        text: completion,
      };
    };
    return calls.map(outcomeOf);
  },
};
