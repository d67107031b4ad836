import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SourceOption } from '../../audit/source.js';
import { flagOf } from '../../base/usage.js';
import { SOURCES } from '../../sources/index.js';
import { VERIFIER_OPTIONS } from '../../verifiers/kinds.js';
import { collect, parseCount, parsePositive, withExamples, withModelFlags } from '../flags.js';

/** The last value would win in silence, and the audit that was asked for first would not be run. */
const NAMED_ONCE = new Set([
  ...Object.keys(VERIFIER_OPTIONS),
  ...Object.values(SOURCES).flatMap(({ namedBy, options }) =>
    options[namedBy]?.argument?.endsWith('...') ? [] : namedBy,
  ),
  'against',
  'config',
  'baseline',
]);

export function auditCommand(program: Command): void {
  const command = program
    .command('audit')
    .description('learn what your own verifier or grader gets wrong')
    .optionsGroup('The verifier (one of the first four):');
  for (const [name, [argument, help]] of Object.entries(VERIFIER_OPTIONS))
    command.option(`--${name} <${argument}>`, help);
  command
    .option('--against <verifier>', 'an old version, named in the same way: shows what the change mended and broke')
    .option('--verdict <mode>', 'value, exit, throws or a JSON pointer (default: exit for a command, else value)')
    .option('--header <header>', "for --url, as 'name: value'; may be repeated", collect)
    .option('--python <path>', 'for a .py verifier (default: the active environment, then .venv, then python3)')
    .option('--pass-at <score>', 'for a verifier that gives a number: the least that is a pass', parseScore)
    .optionsGroup('What it should check (one of these):');
  const sources = Object.values(SOURCES);
  const ofSources = sources.flatMap(({ namedBy, options }) =>
    Object.entries(options).map(([name, option]) => ({ namedBy, name, option })),
  );
  for (const { name, option } of ofSources.filter(({ namedBy, name }) => name === namedBy))
    command.addOption(flagFor(name, option));
  for (const { namedBy, name, option } of ofSources.filter(({ namedBy, name }) => name !== namedBy)) {
    command.optionsGroup(`With ${flagOf(namedBy)}:`).addOption(flagFor(name, option));
  }
  command.optionsGroup('A verifier that calls a model:');
  withModelFlags(command)
    .option('--read <pattern>', 'send --judge as it is, and find its answer by this pattern or JSON pointer')
    .option('--max-false-pass <rate>', 'the share of known-bad that may pass, as 0.05 or 5% (default: 0)', parseRate)
    .option('--max-false-fail <rate>', 'the share of known-good that may be rejected (default: 0)', parseRate)
    .optionsGroup('Many audits, and known findings:')
    .option('--config <file>', 'run the audits in this file (default: mustfail.yaml, if no verifier is named)')
    .option('--only <name>', 'run only this audit of the config; may be repeated', collect)
    .option('--baseline <file>', 'the findings that are accepted, so that only new ones fail')
    .option('--update-baseline', 'accept the findings of this run in --baseline, and remove those that are gone')
    .option('--name <name>', "this audit's name in the baseline (default: the id of its spec)")
    .optionsGroup('Options:')
    .option('--strict', 'make a warning a finding, and an untested clause exit 3')
    .option('--seed <seed>', 'draws the controls (default: 1)', parseSeed)
    .option('--repeats <n>', 'calls on each control (default: 1)', parseCount)
    .option('--timeout <seconds>', 'for each call (default: 30)', parsePositive)
    .option('--max-calls <n>', 'the most calls of the verifier', parseCount)
    .option('--concurrency <n>', 'calls at a time (default: 4 with --judge, else 1)', parseCount)
    .option(
      '--sandbox <kind>',
      'where tasks and mutants of code run: bwrap, container or none (default: the best that starts)',
    )
    .option('--control <id>', 'replay one control that a report named')
    .option('--list', 'print the controls and call nothing; it needs no verifier')
    .option('--out <dir>', 'keep the evidence, and the controls as files')
    .option('--warnings', 'show every warning, and not only those that matter most')
    .option('--json', 'print the report as JSON')
    .action(async (flags) => (await import('../audit.js')).audit(flags, command.options));
  for (const name of NAMED_ONCE) {
    let times = 0;
    command.on(`option:${name}`, () => {
      if (++times > 1)
        command.error(`error: --${name} is given twice. To run several audits, list them in a file for --config.`);
    });
  }
  withExamples(
    command,
    "mustfail audit --command 'python3 check.py {} {context}' --spec spec.yaml",
    'mustfail audit --dataset test.jsonl --gold answer --verifier rewards.py#accuracy',
    'mustfail audit --rollouts dumps/ --verifier rewards.py#accuracy --against old/rewards.py#accuracy',
    "mustfail audit --task 'tasks/*' --out evidence",
    'mustfail audit --verifier validate.ts --schema order.schema.json --good order.json',
    'mustfail audit --judge rubric.txt --cases cases.csv --model my-model --base-url http://127.0.0.1:8080/v1',
    'mustfail audit --verifier judge.py#prefer --pairs pairs.jsonl',
    'mustfail audit --config mustfail.yaml --baseline baseline.yaml --out evidence',
  );
}

function flagFor(name: string, { argument, help, type }: SourceOption): Option {
  const flag = new Option(argument ? `${flagOf(name)} <${argument}>` : flagOf(name), help);
  return type
    ? flag.argParser<unknown>((text, earlier) =>
        type === 'count' ? parseCount(text) : collect(text, earlier as string[]),
      )
    : flag;
}

function parseScore(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('Give a number, such as 0.5.');
  return Number(text);
}

function parseSeed(text: string): number | string {
  if (text === '') throw new InvalidArgumentError('Give a number or a word.');
  return /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : text;
}

function parseRate(text: string): number {
  const [, digits, percent] = /^((?:\d*\.)?\d+)(%?)$/.exec(text) ?? [];
  const rate = Number(percent ? `${digits}e-2` : digits);
  if (!(rate < 1)) throw new InvalidArgumentError('Give a share below 1, such as 0.05 or 5%.');
  return rate;
}
