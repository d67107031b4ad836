import type { AuditFinding, AuditWords, UnwordedReport } from '../../audit/types.js';
import { groupBy } from '../../base/maps.js';
import { counted, listed } from '../../base/printable.js';
import { conventionOf } from '../../verifiers/conventions/index.js';
import type { Argument, Binding } from '../../verifiers/python/binding.js';
import { whatOf } from './sentences.js';
import type { DatasetFigures } from './types.js';

const READINGS: Record<string, string> = {
  'final-answer': 'Each gold was found in its worked solution.',
  aliases: 'The gold column was read as several right answers; --answer list reads it as one list.',
  'bfcl-key': "The golds were read as BFCL's keys, which list the allowed values of each argument.",
  'tool-call-blocks': 'Each call of a tool was written in a <tool_call> block of its own.',
  'decimal-comma': 'The golds were read as numbers with a decimal comma.',
  plain: 'Each gold was given as a plain number or a capital letter, without what surrounds it in the column.',
  'letter-from-0': 'The gold column was read as the number of an option, with 0 for A.',
  'letter-from-1': 'The gold column was read as the number of an option, with 1 for A.',
  'option-text': "Each gold was given as its option's text.",
  'option-letter': "Each gold was given as its option's letter.",
};

function figuresOf(report: UnwordedReport): DatasetFigures {
  return report.dataset as DatasetFigures;
}

export function datasetWords(report: UnwordedReport): AuditWords {
  const { name, gold, rows } = figuresOf(report);
  const wrong = counted(report.rates.falsePass.calls, 'wrong answer');
  return {
    title: `Audit over ${name}, with the golds in "${gold}", seed ${report.seed}`,
    held: `${wrong} tried on ${rows.audited.toLocaleString('en-US')} of ${counted(rows.all, 'row')}`,
    coverage: coverage(report),
    warnings: warnings(report),
  };
}

function coverage(report: UnwordedReport): string[] {
  const { type, template, reading, given, binding, fullMarks, rows, shapes, bounds, proved } = figuresOf(report);
  const how = (isGiven: boolean): string => (isGiven ? 'given' : 'inferred');
  const left = rows.all - rows.noGold.count - rows.audited;
  const flags = [...(bounds.rows === null ? [] : ['--rows']), ...(bounds.maxCalls === null ? [] : ['--max-calls'])];
  const wasTried = rows.audited > 0;
  const lines = [
    binding && callText(binding),
    wasTried &&
      `Answer type: ${type} (${how(given.type)}). Template: ${JSON.stringify(template).replaceAll('\\\\', '\\')} (${how(given.template)}). Full marks: ${fullMarks}.`,
    READINGS[reading ?? ''],
    wasTried && !proved && 'Wrong answers of this type are very probably wrong, but are not proved to be.',
    wasTried && type === 'open' && 'With many right answers, only non-answers and constant answers can be findings.',
    `Tried ${rows.audited.toLocaleString('en-US')} of ${counted(rows.all, 'row')} in ${counted(report.calls, 'call')}.` +
      (wasTried
        ? ` ${counted(rows.deep, 'row')} got the full set of answers, covering ${shapes.audited} of ${counted(shapes.all, 'shape')} of gold.`
        : ''),
    wasTried && left > 0 && flags.length > 0 && `${listed(flags)} left ${counted(left, 'row')} untried.`,
  ];
  return lines.filter((line) => typeof line === 'string');
}

/** A usual grader has a dozen habits, so those of one sort share a line. */
function warnings({ notes }: UnwordedReport): string[] {
  const all = notes.filter(({ severity }) => severity === 'warning');
  const folded = (kind: string, start: string): string[] => {
    const habits = all.flatMap((note) => (note.kind === kind && 'answer' in note ? [note] : []));
    const parts = [...groupBy(habits, whatOf)].map(([what, own]) => {
      const labels = own.flatMap(({ worst }) => worst?.label ?? []);
      return labels.length > 0 ? `${what} (${labels.join(', ')})` : what;
    });
    return parts.length > 0 ? [`${start}: ${parts.join('; ')}.`] : [];
  };
  const isFolded = ({ kind }: AuditFinding): boolean => kind === 'doubtful-answer' || kind === 'right-refused';
  return [
    ...all.filter((note) => !isFolded(note)).map(({ summary, fault }) => `The verifier ${summary}. ${fault}`.trim()),
    ...folded('doubtful-answer', 'The verifier also gives full marks to'),
    ...folded('right-refused', 'The verifier gives less to these right answers'),
  ];
}

export function callText(binding: Binding): string {
  const { convention, departure, style } = binding;
  const how = departure ? 'except as a finding or a warning says' : conventionOf(binding)?.note?.(binding);
  const called = convention ? `Called as ${convention} calls it${departure ? `, ${how}` : (how ?? '')}. ` : '';
  return `${called}Parameters: ${parametersText(binding.arguments)}${style === 'batch' ? ', each in a list' : ''}.`;
}

function parametersText(all: Argument[]): string {
  const text = ({ name, source }: Argument): string => {
    if (source.from === 'typed') return text({ name, source: source.of, byPosition: false });
    const column = 'path' in source ? `column ${source.path.join('.')}` : '';
    const meanings = {
      completion: 'the completion',
      messages: 'the completion as a list of messages',
      parsed: 'the completion, parsed if it is JSON',
      record:
        'fields' in source
          ? `${source.over ? "the row's own, with" : 'an object with'} ${listed(Object.keys(source.fields), 8)}`
          : '',
      column,
      question: `${column} as a list of messages`,
      final: "the gold's answer alone",
      value: "the gold's answer, parsed if it is JSON",
      list: 'the completion in a list',
      logger: 'a function that does nothing',
      rubric: "the Rubric's own",
      row: 'the row',
      context: 'the row with its gold',
      tokens: 'a number for each word',
      parser: 'a parser',
      constant: 'json' in source ? source.json : '',
    };
    return `${name} = ${meanings[source.from]}`;
  };
  const extra = all.filter((each) => each.extra).map(({ name }) => name);
  return [
    ...all.filter((each) => !each.extra).map(text),
    ...(extra.length > 0 ? [`**kwargs = ${listed(extra, 8)}`] : []),
  ].join('; ');
}
