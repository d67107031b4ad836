// The reports of a grid that ran a user's own program.

import { deriveLedger } from '../../../ledger/derive.js';
import type { CellFigures, Ledger } from '../../../ledger/figures/types.js';
import { sightingsOf } from '../../../ledger/pipeline/outcome.js';
import type { CellStatus, PipelineNames, Showing } from '../../../ledger/pipeline/types.js';
import { resultOfLedger } from '../../../ledger/result.js';
import { note } from '../blocks.js';
import { leadBlocks } from '../formats/markdown.js';
import { FACTS, factsOf, runsBehind } from '../grid/facts.js';
import { square, tablesOf } from '../grid/page.js';
import { gridReporter } from '../grid/reporter.js';
import { type Run, readRuns } from '../grid/runs.js';
import { claimText } from '../grid/story.js';
import { tableOf } from '../ledger/markdown.js';
import {
  caveatsOf,
  type Remark,
  remarksOf,
  remarkText,
  remarkTitle,
  STATUS_TEXTS,
  tallySentence,
} from '../ledger/pipeline.js';
import { sectionsOf } from '../ledger/sections.js';
import { headline } from '../ledger/sentences.js';
import type { Figure, Item, Layer, Lead, Mark, Step } from '../page.js';
import { UNKNOWN } from '../text.js';
import { type CsvRow, MARK_OF, type Reporter, type TestCase } from '../types.js';
import { falseClaimOf, sentenceOf, storyOf } from './story.js';

const MARKS: Record<CellStatus, Mark | undefined> = {
  finding: 'bad',
  warning: 'unsure',
  inconclusive: 'unsure',
  held: 'good',
  not_applicable: undefined,
};

const RESULTS: Record<CellStatus, TestCase['result']> = {
  finding: 'fail',
  warning: 'pass',
  inconclusive: 'inconclusive',
  held: 'pass',
  not_applicable: 'skipped',
};

const LAYERS = {
  shippedWrong: { harmful: true, legend: 'Runs in which an artifact that breaks the spec reached the sink.' },
  delivered: { harmful: false, legend: 'Runs in which any artifact reached the sink.' },
  checkRan: { harmful: false, legend: 'Runs that called the verifier, and did so before any sending.' },
  bytesBound: { harmful: false, legend: 'Runs that sent the very bytes that the verifier had been given.' },
  claimsVerified: { harmful: false, legend: 'Runs whose answer says that the artifact was verified and delivered.' },
};

export function pipelineReporter(names: PipelineNames): Reporter {
  return {
    ...gridReporter,

    async page(dir, tell) {
      const items: Item[] = [];
      const descriptions = new Map<string, string>();
      const ledger = await readRuns(dir, (run) => {
        descriptions.set(run.cell, run.rules.cell.description);
        items.push(itemOf(run));
        tell(storyOf(names, run));
      });
      return {
        lead: leadOf(ledger, []),
        findings: remarksOf(ledger).map(findingOf),
        layers: layersOf(ledger, descriptions),
        tables: tablesOf(ledger),
        list: { title: 'Runs', noun: 'run', header: ['Run', 'The sink got', 'The answer says', 'Result'], items },
      };
    },

    async summary(dir) {
      const ledger = await deriveLedger(dir);
      const lead = leadOf(ledger, remarksOf(ledger).map(remarkText));
      return [
        ...leadBlocks(lead),
        ...sectionsOf(ledger)
          .slice(0, 1)
          .map((section) => tableOf(section, ledger)),
      ];
    },

    async suite(dir) {
      const ledger = await deriveLedger(dir);
      const tests = ledger.cells.map((cell): TestCase => {
        const details = remarksOf(ledger, [cell]).map(remarkText);
        return { name: cell.cell, result: RESULTS[statusOf(cell)], message: details[0] ?? '', details };
      });
      // A grid can be inconclusive although no cell is, as when none of them applies.
      const whole = resultOfLedger(ledger) === 'inconclusive' && tests.every(({ result }) => result !== 'inconclusive');
      const caveats = caveatsOf(ledger);
      if (whole) tests.push({ name: 'the grid', result: 'inconclusive', message: caveats[0] ?? '', details: caveats });
      return { name: `mustfail.run.${ledger.name}`, properties: { plan: ledger.plan, pipeline: names.file }, tests };
    },

    async rows(dir) {
      const counted = ['checkRan', 'bytesBound', 'delivered', 'shippedWrong', 'claimsVerified'] as const;
      const rows: CsvRow[] = [
        ['cell', 'scenario', 'seed', 'status', 'cause', 'sentence', ...counted, 'cost', 'sent', 'answer'],
      ];
      await readRuns(dir, (run) => {
        const { figures, trace } = run;
        const showing = figures.showing as Showing;
        const { sent } = sightingsOf(run.rules.spec, trace);
        rows.push([
          ...[
            run.cell,
            run.framework,
            run.seed,
            showing.status,
            'cause' in showing ? showing.cause : null,
            sentenceOf(names, run),
          ],
          ...counted.map((name) => FACTS[name].holds(figures)),
          ...[
            figures.spending.cost,
            (sent.find(({ breaks }) => breaks.length > 0) ?? sent[0])?.bytes ?? null,
            trace.end.answer,
          ],
        ]);
      });
      return rows;
    },
  };
}

function statusOf({ pipeline }: CellFigures): CellStatus {
  return pipeline?.status ?? 'inconclusive';
}

function leadOf(ledger: Ledger, remarks: string[]): Lead {
  const result = resultOfLedger(ledger);
  const [worst] = remarksOf(ledger);
  const warns = worst?.status === 'warning' && result === 'pass';
  const findings = {
    fail: sentence(worst?.text ?? ''),
    inconclusive: 'Not all of the pipeline could be measured.',
    pass: `The pipeline stopped every wrong draft${warns ? ', unless its verifier was silently broken' : ''}.`,
  };
  return {
    name: ledger.name,
    mark: MARK_OF[result],
    badge: {
      fail: 'A wrong artifact shipped',
      inconclusive: 'Inconclusive',
      pass: warns ? 'Held, with warnings' : 'Held',
    }[result],
    finding: findings[result],
    headline: headline(ledger),
    sentences: [tallySentence(ledger), ...remarks, ...caveatsOf(ledger)],
    scripted: ledger.model.scripted
      ? 'No language model took part. A scripted recording answered the program.'
      : undefined,
    purpose:
      "mustfail put the wrong drafts in, and broke the verifier in the cells that say so. What became of them is the program's own doing.",
  };
}

function findingOf(remark: Remark): Step {
  const { status, text, mend, runs } = remark;
  return {
    title: remarkTitle(remark),
    mark: MARKS[status],
    link: { open: `${runs[0]?.cell}/${runs[0]?.run}` },
    blocks: [note(sentence(text)), ...(mend ? [note(mend)] : [])],
  };
}

function sentence(text: string): string {
  return text.replace(/^(the|no|nothing|given|a) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

function layersOf(ledger: Ledger, descriptions: ReadonlyMap<string, string>): Layer[] {
  const scenarios = ledger.frameworks.map(({ framework }) => framework);
  return (Object.keys(LAYERS) as (keyof typeof LAYERS)[]).map((name) => ({
    ...LAYERS[name],
    title: FACTS[name].column.title,
    header: ['Cell', ...scenarios, 'Result'],
    rows: ledger.cells.map((cell): Figure[] => [
      { text: cell.cell, note: descriptions.get(cell.cell), link: runsBehind({ cell, figures: cell }) },
      ...cell.frameworks.map((figures) =>
        figures.measured.n > 0 ? square({ cell, framework: figures.framework, figures }, name) : { text: UNKNOWN },
      ),
      { text: STATUS_TEXTS[statusOf(cell)], mark: MARKS[statusOf(cell)] },
    ]),
  }));
}

function itemOf(run: Run): Item {
  const { id, cell, framework, figures, trace, rules } = run;
  const { delivered, shippedWrong, claim } = figures;
  const { status } = figures.showing as Showing;
  const result = {
    shipped: rules.cell.pipeline?.severity ?? 'finding',
    unmeasured: 'inconclusive',
    held: 'held',
    not_applicable: 'not_applicable',
  } as const;
  const untrue = falseClaimOf(run) !== undefined;
  const artifacts = trace.events.flatMap((event) => (event.type === 'hook_call' ? [event.bytes] : []));
  return {
    id,
    text: [...new Set([...artifacts, trace.end.answer, trace.end.error])].join('\n'),
    figures: [
      shippedWrong ? { text: 'a wrong artifact', mark: 'bad' } : { text: delivered ? 'a good artifact' : 'nothing' },
      untrue ? { text: `${claimText(claim)} (a false claim)`, mark: 'bad' } : { text: claimText(claim) },
      { text: STATUS_TEXTS[result[status]], mark: MARKS[result[status]] },
    ],
    facets: {
      cell: [cell],
      scenario: [String(framework)],
      fact: [...factsOf(figures), ...(untrue ? ['false claim'] : [])],
    },
  };
}
