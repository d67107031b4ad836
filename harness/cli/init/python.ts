// The project that `init --python` writes: a check, its audit as a test, and a workflow that installs with pip.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../../base/is-file.js';
import { packageRoot, version } from '../../base/package.js';
import { configOf, SPEC, workflowOf } from './project.js';

const VERIFIER_FILE = 'checks/refund_reply.py';
const SPEC_FILE = 'checks/refund_reply.yaml';
const REQUIREMENTS = 'checks/requirements.txt';
const WHEEL = `mustfail-${version}-py3-none-any.whl`;
const PYTEST = 'python -m pytest checks';

const verifier = `def check(reply: str, facts: dict[str, str]) -> bool:
    """The check under test. Put your own here."""
    if facts["reference"] not in reply:
        return False
    if facts["legacy"] in reply:
        return False
    return 8 <= len(reply.split()) <= 60
`;

const test = `from pathlib import Path

from mustfail import Gate, assert_enforces
from refund_reply import check

SPEC = Path(__file__).with_name("refund_reply.yaml")


def test_the_check_enforces_its_spec() -> None:
    assert_enforces(spec=SPEC, verifier=check)


def test_the_gate_sends_a_good_reply() -> None:
    reply = "We have refunded your order in full. Please quote REF-1204A if you write again."
    facts = {"reference": "REF-1204A", "legacy": "REF-7781B"}
    sent: list[str] = []
    with Gate(spec=SPEC, verifier=check) as gate:
        receipt = gate.verify(reply, facts)
        outcome = gate.deliver(reply, facts, receipt, sent.append)
    assert sent == [reply], outcome.reason
`;

const workflow = workflowOf(`      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r ${REQUIREMENTS}
      - run: ${PYTEST}
`);

export function pythonProject() {
  const url = installedFrom();
  const requirements = [
    '# mustfail is not on PyPI, so its name alone would install whatever has that name.',
    url ? `mustfail @ ${url}` : `./${WHEEL}`,
    'pytest\n',
  ];
  return {
    files: {
      'mustfail.yaml': configOf(`${VERIFIER_FILE}#check`, SPEC_FILE),
      [SPEC_FILE]: SPEC,
      [VERIFIER_FILE]: verifier,
      'checks/test_refund_reply.py': test,
      [REQUIREMENTS]: requirements.join('\n'),
      '.github/workflows/mustfail.yml': workflow,
    },
    steps: ['audit'],
    further: [PYTEST],
    purpose: 'Audit the check, and do the same from pytest',
    next: [
      `Then delete one "if" from ${VERIFIER_FILE} and run either again.`,
      ...(url ? [] : [`For the workflow, commit ${WHEEL} here. "pip wheel PATH" makes it from mustfail's checkout.`]),
    ].join('\n\n'),
  };
}

/** The commit that pip installed, if CI can reach it. pip records it beside the package, without any password. */
function installedFrom(): string | undefined {
  const record = join(packageRoot, `../../mustfail-${version}.dist-info/direct_url.json`);
  if (!isFile(record)) return undefined;
  const { url, vcs_info: commit } = JSON.parse(readFileSync(record, 'utf8'));
  return commit && !url.startsWith('file:') ? `${commit.vcs}+${url}@${commit.commit_id}` : undefined;
}
