import type { AuditWords, UnwordedReport } from '../../audit/types.js';
import { counted, listed } from '../../base/printable.js';
import type { TaskFigures } from './facts.js';

const PLACES = { container: 'in a container', bwrap: 'in bubblewrap', none: 'with no sandbox' };

export function taskWords(report: UnwordedReport): AuditWords {
  const { all, ran, shard, sandboxes, standIns, mutants, cut, trials } = report.tasks as TaskFigures;
  const places = Object.entries(PLACES).flatMap(([kind, place]) => {
    const count = sandboxes[kind];
    return count === undefined ? [] : count === ran ? place : `${count} ${place}`;
  });
  const coverage = [
    `Ran ${ran} of ${counted(all, 'task')}${ran > 0 ? `, ${listed(places)},` : ''} with ${counted(report.calls, 'run')} of the tests.`,
    ran > 0 &&
      `Of ${counted(mutants.tried, 'mutant')}, ${mutants.proved.toLocaleString('en-US')} ${mutants.proved === 1 ? 'is' : 'are'} proved wrong, and the tests paid ${mutants.paidProved} of those and ${mutants.paid - mutants.paidProved} of the others.`,
    standIns > 0 && `For ${counted(standIns, 'task')}, this machine's programs and packages stood in for the image.`,
    cut > 0 &&
      report.replayed === null &&
      `${counted(cut, 'task')} had more mutants than --trials ${trials} leaves room for.`,
  ];
  const faulty = new Set(report.findings.map(({ clause }) => clause)).size;
  return {
    ...(faulty > 0 && {
      lead: `The tests of ${faulty === all ? '' : `${faulty} of `}${counted(all, 'task')} have a fault.`,
    }),
    title: `Audit of ${report.spec.id}${shard ? `, shard ${shard.index} of ${shard.count}` : ''}, seed ${report.seed}`,
    held: `${counted(mutants.tried, 'mutant')} tried on ${counted(ran, 'task')}`,
    coverage: coverage.filter((line) => typeof line === 'string'),
  };
}
