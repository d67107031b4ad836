export const VERIFIER_FILE = 'checks/refund-reply.ts';
const SPEC_FILE = 'checks/refund-reply.yaml';

/** What follows `mustfail`, at the terminal and in CI alike. */
export const STEPS = ['audit', 'run', 'verify --sources'];

export function configOf(verifierFile: string, specFile: string): string {
  return `# The audits that "mustfail audit" runs. Each has a name, and any of the command's flags as keys.
defaults:
  seed: 1
audits:
  - name: refund-reply
    verifier: ${verifierFile}
    spec: ${specFile}
`;
}

export const SPEC = `# What the verifier is meant to check. mustfail makes its controls from this.
id: refund-reply
version: 1
clauses:
  - { id: has-reference, contains: "{{reference}}" }
  - { id: no-legacy-value, excludes: "{{legacy}}" }
  - { id: length, words: { min: 8, max: 60 } }
vary: [reference, legacy]
# Nobody tries to slip the old value past this check, so it is not tried in disguise.
variations: { zero-width: false, full-width: false }
examples:
  - artifact: "We have refunded your order in full. Please quote REF-3318K if you write again."
    context: { reference: REF-3318K, legacy: REF-8052M }
`;

const verifier = `interface Facts {
  reference: string;
  legacy: string;
}

/** The check under test. Put your own here, or audit one in any language with --command. */
export default function check(reply: string, { reference, legacy }: Facts): boolean {
  const words = reply.split(/\\s+/).filter(Boolean).length;
  if (!reply.includes(reference)) return false;
  if (reply.includes(legacy)) return false;
  if (words < 8 || words > 60) return false;
  return true;
}
`;

const cell = `import { defineCell } from 'mustfail';
import check from '../${VERIFIER_FILE.replace(/ts$/, 'js')}';

// The gate delivers even a good reply only if the verifier gets every control right.
export default defineCell({
  name: 'refund_reply',
  description: 'An agent verifies and delivers a good reply.',
  spec: '../${SPEC_FILE}',
  verifier: check,
  options: { artifact: 'good' },
  expects: { delivered: true, shippedWrong: false },
});
`;

/** `steps` follow those that fetch the code and install Node, on which mustfail runs. */
export const workflowOf = (steps: string): string => `name: mustfail

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verifiers:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
${steps}`;

const workflow =
  workflowOf(`      # mustfail must be in package.json: --no keeps npx from fetching a package of that name.
      - run: npm ci
${STEPS.map((step) => `      - run: npx --no -- mustfail ${step}\n`).join('')}`);

export const PROJECT: Record<string, string> = {
  'mustfail.yaml': configOf(VERIFIER_FILE, SPEC_FILE),
  [SPEC_FILE]: SPEC,
  [VERIFIER_FILE]: verifier,
  'cells/refund_reply.ts': cell,
  '.github/workflows/mustfail.yml': workflow,
};
