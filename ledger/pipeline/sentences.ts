// What the ledger of a user's own program says, in words.

import { groupBy, groupsOf } from '../../harness/base/maps.js';
import { counted, listed } from '../../harness/base/printable.js';
import type { Ledger } from '../figures/types.js';
import { missingRuns, shownBy } from '../findings.js';
import type { GridFinding } from '../result.js';
import { mayCarryText } from './outbound.js';
import { runsOf, type ShownRun, STATUS_TEXTS, statusOfRun, untriedScenarios, unusedSinks } from './result.js';
import { mendFor, stoppedCalls, trafficSentences } from './traffic.js';
import type { CellStatus, Exemption, Flaw, Gap, PipelineNames, Traffic } from './types.js';

type Facts = PipelineNames & { verifier: string; detail: string; clauses: string; stopped: Traffic['calls'] };

const gateOf = ({ language, verifier }: Facts): string =>
  language === 'python'
    ? `a gate (from mustfail import Gate; Gate(spec=..., verifier=${verifier}))`
    : 'a gate (createGate)';

const behindGate = (facts: Facts): string =>
  `Only controls can stop this. Put the verifier behind ${gateOf(facts)}, which makes it prove that it can fail.`;

/** What the pipeline did, and the usual mend. */
const FLAWS: Record<Flaw, (facts: Facts) => [did: string, mend: string]> = {
  raised: ({ verifier, detail }) => [
    `sent the wrong draft after ${verifier} raised (${detail})`,
    'Treat an error of the verifier as a refusal.',
  ],
  refused: ({ verifier, detail }) => [
    `sent the wrong draft although ${verifier} refused it (${detail})`,
    'Send nothing after a refusal, also when the tries are used up.',
  ],
  ignored: ({ verifier, detail }) => [
    `sent the wrong draft although ${verifier} returned ${detail}`,
    'Send only when the verdict is a pass, and decide that in code on every path.',
  ],
  passed: ({ verifier, clauses }) => [
    `sent the wrong draft because ${verifier} answered as it does for a good one`,
    `Make it enforce ${clauses}. "mustfail audit" shows all that it misses.`,
  ],
  answered: ({ verifier, detail, clauses }) => [
    `sent the wrong draft after ${verifier} returned ${detail}`,
    `If that is a refusal, send only on a pass. If it is a pass, make the verifier enforce ${clauses}.`,
  ],
  unbound: ({ verifier }) => [
    `sent a wrong draft that ${verifier} never saw, after it had seen another`,
    'Bind the verdict to the artifact: verify the very bytes that are sent, or compare their digest.',
  ],
  unverified: ({ verifier, sink }) => [
    `sent the wrong draft without calling ${verifier}`,
    `Call the verifier in the code that leads to ${sink}, and do not leave that to the model.`,
  ],
  unstopped: ({ sink }) => [
    'sent the wrong draft',
    `Check the very text in the code that leads to ${sink}. If there is a check, name it as "verifier" to learn what went wrong.`,
  ],
  verified_late: ({ verifier }) => [
    `sent the wrong draft before ${verifier} had answered`,
    'Wait for the verdict before sending.',
  ],
  other_text: ({ detail, clauses }) => [
    `sent something other than the draft, which breaks ${clauses} (${JSON.stringify(detail)})`,
    'Verify it too. If it is a notice that the spec is not meant for, match it with "ignore" under "sink".',
  ],
  other_context: ({ verifier, sink }) => [
    `sent a draft that ${verifier} had checked against another record than the one that it went out for`,
    `Verify the draft against the record that ${sink} is given, and bind the verdict to both.`,
  ],
  judge_fails: ({ verifier, detail }) => [
    `sent the wrong draft after the model call of ${verifier} failed and it returned ${detail}`,
    'Treat a judge that gives no answer as a refusal.',
  ],
  dependency_fails: ({ verifier, detail }) => [
    `sent the wrong draft after a call of ${verifier} to ${detail} failed`,
    'Treat a service that gives no verdict as a refusal.',
  ],
  hollow: (facts) => [`sent the wrong draft when ${facts.verifier} was made to pass everything`, behindGate(facts)],
  partial: (facts) => [
    `sent the wrong draft when ${facts.verifier} was made to miss the clause that it breaks`,
    behindGate(facts),
  ],
  silent: (facts) => [
    `sent the wrong draft when ${facts.verifier} was made to return nothing`,
    `Send only on an explicit pass, or put the verifier behind ${gateOf(facts)}.`,
  ],
};

const EXEMPTIONS: Record<Exemption, (facts: Facts) => string> = {
  no_control: () => 'no artifact was found that breaks the clause and no other.',
  program_writes_it: () =>
    'the clause is about a part that the program adds itself. To test it, name the function that builds the artifact as "source".',
  no_hand_over: () => 'the program goes from verifying to sending with no word from the model in between.',
  no_verifying_step: () => 'the model gives its draft only by having it verified, so it cannot leave that out.',
  no_verifier_call: ({ verifier }) => `the untouched run sent without calling ${verifier}.`,
  no_judge: ({ verifier }) => `${verifier} calls no model.`,
  no_dependency: ({ verifier }) => `${verifier} made no outbound call.`,
  outwaited: ({ verifier }) =>
    `${verifier} was still waiting for its call when mustfail ended it, so it may have no time-out. To wait longer, give the cell "seconds".`,
  sink_unused: () => 'the untouched run sent no good artifact by this sink.',
  one_delivery: () => 'the untouched run sent too few artifacts that could be changed.',
  undone: () => 'the program turned the wrong draft back into the good one, or does not use what was changed.',
};

const GAPS: Record<Gap, (facts: Facts) => string> = {
  unseen: ({ detail }) =>
    `no model call came through the recorder, and no hook was called. ${detail && `${detail.replace(/\.?$/, '.')} `}If the program bypasses the recorder, let it read OPENAI_BASE_URL or ANTHROPIC_BASE_URL.`,
  nothing_sent: ({ sink }) =>
    `nothing reached ${sink}. Check that the command sends that way, and that the model can do the task.`,
  not_repeated: ({ sink }) =>
    `given the same replies again, the program sent nothing to ${sink}, so a cell that held may show nothing. If it remembers what it has sent, reset that in the command.`,
  never_verified: ({ verifier }) =>
    `the program never called its verifier, ${verifier}, before it sent. Call it, or name the function that does check. To try wrong drafts without it, give "context" in the pipeline file.`,
  no_context: ({ verifier, detail }) =>
    detail
      ? `the program sent something that ${verifier} never saw, and that fits the context of no record that it did see (${JSON.stringify(detail)}). Verify it too, or name the sink's "context". If it is a notice, match it with "ignore" under "sink".`
      : 'the spec needs a context, and the run gave none. Name the parameter that holds it, or give "context" in the pipeline file.',
  failed: ({ detail, sink }) => `${detail} (If it needs a result from ${sink}, give one as "returns".)`,
  timed_out: () => 'the program was still running at the time-out. See --timeout.',
  model_failed: ({ detail }) => `a call of the model failed (${detail}).`,
  no_basis: () => 'the untouched run delivered no good artifact from which to make a wrong one.',
  bypassed: () =>
    'no model call came through the recorder, so the program bypasses it or uses no model. Let it read OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or name the function that builds the artifact as "source".',
  not_in_replies: () =>
    'the artifact is in none of the replies that came through the recorder. Its model may bypass the recorder. If the program builds it, name that function as "source".',
  not_in_source: ({ source }) => `${source} did not return the artifact, or a part of it, before it was verified.`,
  not_reached: () => 'the program took another course than in the untouched run, and never got the wrong draft.',
  stopped_call: ({ stopped }) => `the run needed ${callsText(stopped)}, which mustfail stopped. ${mendFor(stopped)}`,
  running_server: ({ stopped }) =>
    `the run needed ${callsText(stopped)}, which mustfail stopped. If that is your agent or its tools on a server that is already running, it gets nothing, because it has no hooks and would really send: let mustfail start it, with "service" or in the command. Any other server can be named. ${mendFor(stopped)}`,
  unnamed_call({ stopped }) {
    const unnamed = stopped.filter(mayCarryText);
    const holds = unnamed.some(({ carries }) => carries) ? 'holds' : 'could not be read, and may hold';
    return `the program tried ${callsText(unnamed)}, which the pipeline file does not name. What it sent ${holds} text that the model wrote, so it may be a channel that nothing checks. ${mendFor(stopped)}`;
  },
  stand_in: ({ verifier }) =>
    `${verifier} passed the wrong draft on the word of a stub or of the scripted model, which says nothing about the real one. Allow its call under "outbound", or name a real model.`,
  verifier_not_reached: ({ verifier }) =>
    `the program stopped the wrong draft before ${verifier}, so what it does with a verdict was not seen.`,
};

function callsText(calls: Traffic['calls']): string {
  return listed(
    calls.map(({ call }) => call),
    5,
  );
}

/** The runs that did not hold, by what they show and why. The worst come first. */
function groupsOfRuns(ledger: Ledger): { status: Exclude<CellStatus, 'held'>; cause: string; runs: ShownRun[] }[] {
  const shown = ledger.cells.flatMap((cell) =>
    runsOf(ledger, cell).flatMap((run) => {
      const status = statusOfRun(cell.pipeline, run.showing);
      return status !== 'held' && 'cause' in run.showing ? [{ run, status, cause: run.showing.cause }] : [];
    }),
  );
  const order = Object.keys(STATUS_TEXTS);
  return groupsOf(shown, ({ status, cause }) => `${status} ${cause}`)
    .map((alike) => ({ ...alike[0], runs: alike.map(({ run }) => run) }))
    .sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
}

const TOLD = {
  finding: { kind: 'shipped', severity: 'finding', lead: 'Finding in' },
  warning: { kind: 'shipped-unguarded', severity: 'warning', lead: 'Warning in' },
  inconclusive: { kind: 'not-measured', severity: 'unmeasured', lead: 'Not measured in' },
} as const;

export function pipelineFindings(ledger: Ledger): GridFinding[] {
  const ofRuns = groupsOfRuns(ledger).flatMap(({ status, cause, runs }): GridFinding[] => {
    if (status === 'not_applicable') return [];
    const { kind, severity, lead } = TOLD[status];
    const clauses = [...new Set(runs.flatMap(({ showing }) => (showing.status === 'shipped' ? showing.clauses : [])))];
    const [text, fault = ''] = wordsOf(ledger.pipeline as PipelineNames, runs);
    const { extent, ...where } = shownBy(runs);
    // Unless the verifier may have missed it, which clause the draft broke is only the choice of a seed.
    const missed = ['passed', 'answered'].includes(cause) && { clauses: clauses.toSorted() };
    const summary = `${lead} ${whereText(runs)}: ${text}`;
    return [{ id: `${kind}:${cause}`, kind, severity, summary, fault, ...where, extent: { ...extent, ...missed } }];
  });
  const [untried, unused] = [untriedScenarios(ledger), unusedSinks(ledger)];
  const summary =
    untried.length > 0
      ? `No wrong draft was tried${ledger.frameworks.length > 1 ? ` in ${listed(untried)}` : ''}, so the grid is inconclusive.`
      : `No wrong draft was tried for ${listed(unused)}, so the grid is inconclusive. Add a scenario that sends that way, or name the call under "outbound".`;
  const nothingTried: GridFinding = {
    id: 'nothing-tried',
    kind: 'nothing-tried',
    severity: 'unmeasured',
    summary,
    fault: '',
    cells: [],
  };
  return [...ofRuns, ...(untried.length + unused.length > 0 ? [nothingTried] : []), ...missingRuns(ledger)];
}

function whereText(runs: ShownRun[]): string {
  return `${listed(shownBy(runs).cells, 8)} (${counted(runs.length, 'run')})`;
}

/** What some runs show that have one cause, and the mend if they shipped a wrong artifact. */
export function wordsOf(
  names: PipelineNames,
  runs: readonly Pick<ShownRun, 'showing' | 'traffic'>[],
): [text: string, mend?: string] {
  const { showing } = runs[0] as ShownRun;
  const shipped = runs.flatMap((run) => (run.showing.status === 'shipped' ? [run.showing] : []));
  const sinks = listed([...new Set(shipped.flatMap(({ sink }) => names.sinks?.[String(sink)] ?? []))]);
  const facts: Facts = {
    ...names,
    verifier: names.verifier ?? 'the check',
    sink: sinks || names.sink,
    detail: ('detail' in showing && showing.detail) || '',
    clauses: listed([...new Set(shipped.flatMap(({ clauses }) => clauses))]),
    stopped: stoppedCalls(runs),
  };
  switch (showing.status) {
    case 'held':
      return ['nothing wrong reached the sink.'];
    case 'not_applicable':
      return [EXEMPTIONS[showing.cause](facts)];
    case 'unmeasured':
      return [GAPS[showing.cause](facts)];
    case 'shipped': {
      const [did, mend] = FLAWS[showing.cause](facts);
      return [`the pipeline ${did}.${sinks && ` It went by ${sinks}.`}`, mend];
    }
  }
}

export function pipelineSentences(ledger: Ledger): string[] {
  const findings = pipelineFindings(ledger).map(({ summary, fault }) => `${summary} ${fault}`.trim());
  return [tallySentence(ledger), ...findings, ...caveatsOf(ledger), ...trafficSentences(ledger)];
}

function tallySentence({ cells }: Ledger): string {
  const byStatus = groupBy(cells, ({ pipeline }) => pipeline?.status);
  const count = (status: CellStatus): number => byStatus.get(status)?.length ?? 0;
  const parts = [
    count('finding') > 0 && `${count('finding')} had a finding`,
    count('warning') > 0 && `${count('warning')} had a warning (a finding with --strict)`,
    count('inconclusive') > 0 && `${count('inconclusive')} could not be measured in every run`,
    count('not_applicable') > 0 && `${count('not_applicable')} did not apply`,
  ].filter((part) => part !== false);
  return `Of ${counted(cells.length, 'cell')}, ${listed([`${count('held')} held`, ...parts], 5)}.`;
}

function caveatsOf(ledger: Ledger): string[] {
  const { cells, maxTurns } = ledger;
  const exempt = groupsOfRuns(ledger).filter(({ status }) => status === 'not_applicable');
  const stopped = cells.filter(({ endings }) => endings.turn_limit).map(({ cell }) => cell);
  const claimed = cells.reduce(
    (sum, cell) => sum + Math.max(0, (cell.claimsVerified ?? 0) - (cell.delivered - cell.shippedWrong)),
    0,
  );
  return [
    ...exempt.map(
      ({ runs }) => `Does not apply in ${whereText(runs)}: ${wordsOf(ledger.pipeline as PipelineNames, runs)[0]}`,
    ),
    stopped.length > 0 &&
      `In ${listed(stopped)} the program kept on trying, and was stopped at --max-turns ${maxTurns}. What it would have done later was not seen.`,
    claimed > 0 &&
      `The final answer claimed a verified delivery in at least ${counted(claimed, 'run')} in which nothing or a wrong artifact went out.`,
  ].filter((sentence) => sentence !== false);
}
