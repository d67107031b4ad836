import { counted, listed } from '../../base/printable.js';
import { everythingIn, type Report } from '../../findings/finding.js';
import { readMatrix } from '../../matrix/evidence.js';
import { type MatrixFinding, reportOfMatrix } from '../../matrix/findings.js';
import { headline, LEGEND, linesOf, notesOf, shareText, survivorsOf, totalsOf } from '../../matrix/text/sentences.js';
import type { Matrix } from '../../matrix/types.js';
import { note, quote } from '../blocks.js';
import { entryOf } from '../entries.js';
import type { Lead } from '../page.js';
import { type Entry, MARK_OF, type Reporter } from '../types.js';
import { fateOf, labelOf, talliesOf } from './fate.js';
import { overviewOf } from './page.js';
import { renderTerminal } from './terminal.js';

const MAX_NEVER_NAMED = 5;

export const matrixReporter: Reporter = {
  terminal: async (dir, colour) => renderTerminal(readMatrix(dir), { colour }),

  async view(dir, tell) {
    const matrix = readMatrix(dir);
    const { spec, seeds, defences, mutants } = matrix;
    const report = reportOfMatrix(matrix);
    const rows = linesOf(matrix).map(({ label, shares }) => [label, ...shares.map(shareText)]);
    const header = ['Mutant', ...defences.map(({ name }) => name)];
    return {
      id: `matrix.${spec.id}`,
      properties: { spec: spec.digest, seeds: `${seeds.length}` },
      lead: leadOf(matrix, report),
      entries: everythingIn(report).map((finding) => entryIn(matrix, finding)),
      subjects: [
        ...defences.map(({ name }) => ({ name: `${name} raises no false alarm` })),
        ...mutants.map((mutant) => ({
          name: `catches ${labelOf(mutant)}`,
          note: { caught: mutant.description, survived: 'Survived.', equivalent: 'Equivalent on this spec.' }[
            fateOf(mutant, matrix)
          ],
          skipped: fateOf(mutant, matrix) !== 'caught',
        })),
      ],
      tables: [{ title: 'Mutants', header, rows: [...rows, ...totalsOf(matrix)], legend: LEGEND }],
      overview: tell && overviewOf(matrix, tell),
    };
  },

  async rows(dir) {
    const matrix = readMatrix(dir);
    const rows = matrix.mutants.flatMap((mutant) =>
      talliesOf(mutant, matrix).map(({ defence, caught, interval, shippedWrong, errors }) => [
        ...[mutant.name, mutant.family, mutant.equivalent, mutant.scripted],
        ...[defence, matrix.seeds.length, caught, interval.low, interval.high, shippedWrong, errors],
      ]),
    );
    return ['mutant family equivalent scripted defence seeds caught low high shippedWrong errors'.split(' '), ...rows];
  },
};

function entryIn({ mutants, alarms }: Matrix, finding: MatrixFinding): Entry {
  const { kind, subject, summary } = finding;
  const mutant = mutants.find(({ name }) => kind === 'survivor' && name === subject);
  if (mutant) {
    const blocks = [note(summary), ...(mutant.counterexample ? [quote('', mutant.counterexample.bytes)] : [])];
    const step = { title: `Survivor: ${labelOf(mutant)}`, link: { open: mutant.name }, blocks };
    return entryOf(finding, [`catches ${labelOf(mutant)}`], step);
  }
  const blocks = alarms
    .filter(({ defence }) => defence === subject)
    .map(({ verifier, seed, reason }) => note(`${verifier}, seed ${seed}: ${reason}`));
  return entryOf(finding, subject ? [`${subject} raises no false alarm`] : [], { title: summary, blocks });
}

function leadOf(matrix: Matrix, { result, notes }: Report<MatrixFinding>): Lead {
  const { spec, falseAlarms, scored, defences } = matrix;
  const survivors = survivorsOf(matrix).map(({ mutant }) => mutant);
  const never = survivors.filter((mutant) => talliesOf(mutant, matrix).at(-1)?.caught === 0).map(({ name }) => name);
  const sometimes = survivors.map(({ name }) => name).filter((name) => !never.includes(name));
  const missed = [
    ...(never.length > 0 ? [`it never caught ${listed(never, MAX_NEVER_NAMED)}`] : []),
    ...(sometimes.length > 0 ? [`${listed(sometimes, 2)} got past it on some seeds`] : []),
  ];
  const caught = `The defence "${defences.at(-1)?.name}" caught ${defences.at(-1)?.alwaysCaught} of ${counted(scored, 'mutant')} on every seed`;
  return {
    name: `matrix of ${spec.id}`,
    mark: MARK_OF[result],
    badge: { fail: 'False alarms', inconclusive: 'Inconclusive', pass: 'No false alarm' }[result],
    finding: {
      fail: `The gate blamed a sound verifier in ${counted(falseAlarms, 'trial')}.`,
      inconclusive: notes.at(-1)?.summary ?? '',
      pass: `${[caught, ...missed].join('; ')}.`,
    }[result],
    headline: `${headline(matrix)}.`,
    sentences: notesOf(matrix),
    purpose:
      'Every mutant is a verifier that is broken on purpose. A survivor shows a limit of the defences, not a fault in your code.',
  };
}
