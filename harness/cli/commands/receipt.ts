import { type Command, Option } from 'commander';
import { collect, parseCount, withExamples } from '../flags.js';
import type { KeygenFlags, SignOffFlags, VerifyFlags } from '../receipt.js';

export function receiptCommand(program: Command): void {
  const receipt = program.command('receipt').description('make keys, check a signed receipt, or sign one off');
  const examples = {
    keygen: 'mustfail receipt keygen --out gate',
    verify: 'mustfail receipt verify receipt.json --key gate.pub --artifact reply.txt',
    signOff: "mustfail receipt sign-off receipt.json --key reviewer.key --name 'On-call reviewer' --decision approve",
  };
  withExamples(receipt, ...Object.values(examples));

  withExamples(receipt.command('keygen'), examples.keygen)
    .description('make an Ed25519 key pair')
    .option('--out <path>', 'write <path>.key and <path>.pub', 'mustfail')
    .option('--json', 'print the result as JSON')
    .action(async (flags: KeygenFlags) => (await import('../receipt.js')).keygen(flags));

  withExamples(receipt.command('verify'), examples.verify)
    .description('check that a receipt is just as its gate signed it')
    .argument('<file>', 'a signed receipt, or its bare envelope')
    .requiredOption('--key <file>', "the gate's public key")
    .option('--artifact <file>', 'also demand that the receipt allows these very bytes to be delivered')
    .option('--sign-off-key <file>', 'demand approval by this public key; repeat it for each who may approve', collect)
    .option('--approvals <n>', 'how many of those keys must approve (default: 1)', parseCount)
    .option('--json', 'print the result as JSON')
    .action(async (file: string, flags: VerifyFlags) => (await import('../receipt.js')).verify(file, flags));

  withExamples(receipt.command('sign-off'), examples.signOff)
    .description('add your decision to a signed receipt, under your own key')
    .argument('<file>', 'a signed receipt, or its bare envelope')
    .requiredOption('--key <file>', 'your private key')
    .requiredOption('--name <name>', 'your name')
    .addOption(new Option('--decision <word>', 'your decision').choices(['approve', 'reject']).makeOptionMandatory())
    .option('--note <text>', 'why')
    .option('--out <file>', 'write a new file and leave this one as it is')
    .option('--json', 'print the receipt as JSON')
    .action(async (file: string, flags: SignOffFlags) => (await import('../receipt.js')).signOff(file, flags));
}
