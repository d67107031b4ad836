import { Command } from 'commander';
import { version } from '../base/package.js';
import { encodingNamed, textDefaults } from '../base/text-file.js';
import { auditCommand } from './commands/audit.js';
import { checkClaimsCommand } from './commands/check-claims.js';
import { deliberateCommand } from './commands/deliberate.js';
import { diffCommand } from './commands/diff.js';
import { initCommand } from './commands/init.js';
import { listCommand } from './commands/list.js';
import { matrixCommand } from './commands/matrix.js';
import { mergeCommand } from './commands/merge.js';
import { newCommand } from './commands/new.js';
import { receiptCommand } from './commands/receipt.js';
import { recordCommand } from './commands/record.js';
import { reportCommand } from './commands/report.js';
import { runCommand } from './commands/run.js';
import { setupCommand } from './commands/setup.js';
import { verifyCommand } from './commands/verify.js';
import { workerCommand } from './commands/worker.js';
import { withExamples } from './flags.js';
import { note } from './output.js';

/**
 * A file in `commands/` declares one command and imports its work only when it runs, which keeps `--help` quick.
 */
const commands: ((program: Command) => void)[] = [
  runCommand,
  verifyCommand,
  reportCommand,
  diffCommand,
  auditCommand,
  matrixCommand,
  listCommand,
  newCommand,
  deliberateCommand,
  checkClaimsCommand,
  receiptCommand,
  initCommand,
  setupCommand,
  recordCommand,
  mergeCommand,
  workerCommand,
];

export function createProgram(): Command {
  const program = new Command('mustfail')
    .description('Make a verifier prove that it can fail.')
    .version(version)
    .option('--debug', 'show stack traces')
    .option('--encoding <name>', 'the encoding of files that are neither Unicode nor Western European', useEncoding)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text) => note(text.trimEnd()) })
    .exitOverride();
  for (const declare of commands) declare(program);
  return withExamples(program, 'mustfail run core', "mustfail audit --command 'python check.py {}' --spec spec.yaml");
}

function useEncoding(label: string): string {
  textDefaults.encoding = encodingNamed(label);
  return textDefaults.encoding;
}
