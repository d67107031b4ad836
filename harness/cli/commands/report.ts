import { type Command, Option } from 'commander';
import { FORMATS } from '../../report/report.js';
import { withExamples } from '../flags.js';

export function reportCommand(program: Command): void {
  const format = new Option('--format <format>', 'default: by the ending of --out, or text for a terminal');
  const command = program
    .command('report')
    .description('write a folder of evidence as a page to read, or for CI')
    .argument('[dir]', 'a folder of evidence (default: the newest in mustfail-out/)')
    .addOption(format.choices(Object.keys(FORMATS)))
    .option('--out <file>', 'where to write it (default: standard output)')
    .option('--warnings', 'show every warning in the text for a terminal')
    .action(async (dir, flags) => (await import('../report.js')).report(dir, flags));
  withExamples(
    command,
    'mustfail report --out report.html',
    'mustfail report evidence --format junit --out junit.xml',
    'mustfail report evidence --out mustfail.sarif',
    'mustfail report evidence --format md >> "$GITHUB_STEP_SUMMARY"',
  );
}
