// The process that the Python package starts. It serves one audit, one gate, or one question about signatures.
import module from 'node:module';
import { generateKeys } from '../../gate/signing/keys.js';
import { checkReceipt, signOffReceipt } from '../../gate/signing/receipt.js';
import type { SignOffDecision } from '../../gate/signing/sign-off.js';
import type { Receipt } from '../../gate/types.js';
import { divertOtherOutput } from '../output.js';
import type { Auditing } from './audit.js';
import { serve } from './channel.js';
import { type ClientGate, decide, type Opening, openGate, type Subject } from './gate.js';

(module as { enableCompileCache?(): unknown }).enableCompileCache?.();
divertOtherOutput();

let gate: ClientGate;

serve(
  {
    audit: async (given: Auditing, signal) => (await import('./audit.js')).auditForClient(given, signal),
    async open(opening: Opening) {
      const opened = await openGate(opening);
      gate = opened.gate;
      return opened.spec.digest;
    },
    verify: ({ artifact, context }: Subject, signal) => gate.verify(artifact, context, { signal }),
    deliver: (subject: Subject) => decide(gate, subject),
    ready: () => gate.ready(),
    generateKeys,
    checkReceipt: ({ receipt, trust }: { receipt: unknown; trust: { publicKey: string } }) =>
      checkReceipt(receipt, trust),
    signOffReceipt: ({ receipt, decision, key }: { receipt: Receipt; decision: SignOffDecision; key: string }) =>
      signOffReceipt(receipt, decision, key),
  },
  () => ({ health: gate?.health() }),
);
