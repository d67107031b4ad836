import type { Command } from 'commander';
import { parseNames, parseSeeds, withExamples } from '../flags.js';

export function matrixCommand(program: Command): void {
  const command = program
    .command('matrix')
    .description('measure which defence stops which verifier fault, and at what cost')
    .option('--task <name>', "use this task's spec")
    .option('--spec <file>', 'use your own spec (default: a built-in one with text, numbers and lists)')
    .option('--seeds <seeds>', 'a count (3), a list (4,9) or a range (10-19) (default: 3)', parseSeeds)
    .option('--mutants <names>', 'these mutants, separated by commas (default: all)', parseNames)
    .option('--defences <names>', 'these defences, separated by commas (default: all nine)', parseNames)
    .option('--out <dir>', 'write matrix.json, matrix.md and matrix.svg here (default: mustfail-out/matrix-<digest>)')
    .option('--json', 'print the matrix as JSON')
    .action(async (flags) => (await import('../matrix.js')).matrix(flags));
  withExamples(command, 'mustfail matrix', 'mustfail matrix --spec spec.yaml --seeds 20 --out matrix');
}
