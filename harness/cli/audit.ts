import { availableParallelism } from 'node:os';
import { lanesOf, planOf, runAudit } from '../audit/audit.js';
import { drawAll, drawDeclared } from '../audit/controls.js';
import { DEFAULT_TIMEOUT_MS } from '../audit/lane.js';
import type { AuditPlan, AuditReport } from '../audit/types.js';
import { digestJson } from '../base/digest.js';
import { renderAudit } from '../report/audit/text.js';
import type { Spec } from '../spec/types.js';
import { type AuditFlags, checkFlags } from './audit/flags.js';
import { replayCommand } from './audit/replay-command.js';
import { specOf } from './audit/spec.js';
import { type NamedVerifier, verifierMaker } from './audit/verifier.js';
import { Exit, exitOfResult, interruption } from './exit.js';
import { millisecondsOf } from './flags.js';
import { note, print, printJson } from './output.js';

const PROGRESS_EVERY_MS = 3000;
const MOST_LANES = 4;

export async function audit(flags: AuditFlags): Promise<void> {
  checkFlags(flags);
  const spec = await specOf(flags);
  const { verifier, command, url, judge, verdict, model, baseUrl } = flags;
  const tolerate = { falsePass: flags.maxFalsePass, falseFail: flags.maxFalseFail };
  const named = digestJson({ verifier, command, url, judge, verdict, model, baseUrl });
  const plan = planOf(spec, { ...flags, tolerate }, named);
  const signal = interruption();
  const report = await runOnLanes(flags, spec, plan, signal);
  printReport(report, flags);
  if (flags.out !== undefined) note(`The evidence and the controls are in ${flags.out}`);
  process.exitCode = signal.aborted ? Exit.interrupted : exitOfResult[report.result];
}

async function runOnLanes(flags: AuditFlags, spec: Spec, plan: AuditPlan, signal: AbortSignal): Promise<AuditReport> {
  const makeVerifier = verifierMaker(flags, spec);
  const concurrency = concurrencyOf(flags);
  const callsModel = (flags.judge ?? flags.baseUrl ?? flags.replay) !== undefined;
  const routes = callsModel ? await (await import('./audit/routes.js')).openRoutes(flags, concurrency) : undefined;
  const verifiers: NamedVerifier[] = [];
  try {
    const lanes = lanesOf(concurrency, () => {
      const injection = {};
      const route = routes?.open(injection);
      const verifier = makeVerifier(route);
      verifiers.push(verifier);
      return { verifier, channel: route?.channel, injection };
    });
    // A module that does not load is a mistake in the input, not a verdict on the verifier.
    await lanes[0].verifier.ready?.();
    const timeoutMs = millisecondsOf(flags.timeout) ?? DEFAULT_TIMEOUT_MS;
    const draw = flags.cases === undefined ? drawAll : drawDeclared;
    return await runAudit(plan, draw, { spec, lanes, timeoutMs, signal, out: flags.out, onProgress: progress() });
  } finally {
    await Promise.all([...verifiers.map((verifier) => verifier.close?.()), routes?.close()]);
  }
}

/** A module keeps state in its process and a service may limit its callers, so both take one call at a time unless asked. */
function concurrencyOf({ concurrency, replay, control, judge, command, baseUrl }: AuditFlags): number {
  if (replay !== undefined || control !== undefined) return 1;
  if (concurrency !== undefined) return concurrency;
  if (judge !== undefined) return MOST_LANES;
  return command !== undefined && baseUrl === undefined ? Math.min(MOST_LANES, availableParallelism()) : 1;
}

function progress(): (done: number, total: number) => void {
  let shownAt = Date.now();
  return (done, total) => {
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    note(`${done}/${total} calls`);
  };
}

function printReport(report: AuditReport, flags: AuditFlags): void {
  const replayOf = (control: string): string => replayCommand(flags, control);
  const findings = report.findings.map((finding) =>
    finding.counterexample ? { ...finding, replay: replayOf(finding.counterexample.control) } : finding,
  );
  if (flags.json) printJson({ ...report, findings });
  else print(renderAudit(report, replayOf));
}
