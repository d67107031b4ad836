import { countsText, intervalText, shareText } from '../../../ledger/text/figures.js';
import { counted } from '../../base/printable.js';
import { cheapestDefence } from '../../matrix/text/cheapest.js';
import type { Counterexample, Matrix, MutantResult } from '../../matrix/types.js';
import { contextBlocks, facts, quote } from '../blocks.js';
import type { Step, Story } from '../page.js';
import { talliesOf } from './fate.js';

export function storyOf(mutant: MutantResult, matrix: Matrix): Story {
  const n = matrix.seeds.length;
  const steps = talliesOf(mutant, matrix).map(
    ({ defence, caught, interval, shippedWrong, errors, blamedBy }, at): Step => ({
      title: `${defence}: caught on ${shareText({ count: caught, n })}`,
      aside: `${counted(Math.round(matrix.defences[at]?.calls ?? 0), 'call')} a verification; 95% interval ${intervalText(interval)}`,
      mark: caught === n ? 'good' : caught === 0 ? 'bad' : 'unsure',
      blocks: [
        facts({
          'Blamed by': caught > 0 ? countsText(blamedBy, n) : undefined,
          'Shipped wrong': shareText({ count: shippedWrong, n }),
          Errors: errors > 0 ? shareText({ count: errors, n }) : undefined,
        }),
      ],
    }),
  );
  const cheapest = cheapestDefence(mutant, matrix);
  const remarks = [
    mutant.scripted && 'Its model was the scripted one.',
    mutant.equivalent ? 'It is equivalent on this spec, and not scored.' : `Cheapest defence: ${cheapest.text}.`,
    cheapest.note,
  ];
  return {
    sentence: [mutant.description, ...remarks.filter(Boolean)].join(' '),
    panels: mutant.counterexample ? panelsOf(mutant.counterexample) : [],
    steps: mutant.equivalent ? [] : steps,
  };
}

function panelsOf({ bytes, context, breaks, verdict, expected, after, fault }: Counterexample): Step[] {
  const verdicts = facts({
    'The mutant': verdict === expected ? `${verdict}, with a wrong witness` : verdict,
    Unmutated: expected,
    Breaks: breaks.join(', ') || 'no clause',
    'Calls before': after || undefined,
    'Fault injected': fault ?? undefined,
  });
  return [
    { title: 'Where it goes wrong', blocks: [quote('', bytes), ...contextBlocks(context)] },
    { title: 'The verdicts', blocks: [verdicts] },
  ];
}
