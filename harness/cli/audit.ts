import { withoutQueryKeys } from '../../recorder/redact.js';
import { audit as runAudit } from '../audit/audit.js';
import { type AuditInput, type AuditRequest, checkRequest, flagOf } from '../audit/request.js';
import { renderAudit } from '../report/audit/text.js';
import { endpointOf } from './endpoint.js';
import { Exit, exitOfResult, interruption } from './exit.js';
import { note, print, printJson } from './output.js';

const PROGRESS_EVERY_MS = 3000;

export async function audit({ json, ...request }: AuditRequest & { json?: boolean }): Promise<void> {
  checkRequest(request, flagOf);
  const signal = interruption();
  const report = await runAudit({ ...request, signal, endpoint: () => endpointOf(request), onProgress: progress() });
  const replayOf = (control: string): string => replayCommand(request, control);
  const findings = report.findings.map((finding) =>
    finding.counterexample ? { ...finding, replay: replayOf(finding.counterexample.control) } : finding,
  );
  if (json) printJson({ ...report, findings });
  else print(renderAudit(report, replayOf));
  if (request.out !== undefined) note(`The evidence and the controls are in ${request.out}`);
  process.exitCode = signal.aborted ? Exit.interrupted : exitOfResult[report.result];
}

function progress(): AuditInput['onProgress'] {
  let [shownAt, resumed] = [Date.now(), false];
  return ({ done, total, kept }) => {
    if (kept > 0 && !resumed)
      note('Resuming an unfinished audit. If the verifier has changed since, give another --out.');
    resumed ||= kept > 0;
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    note(`${done}/${total}`);
  };
}

/** The command line that runs one control of this audit again. The values of headers are left for the user to fill in. */
function replayCommand(request: AuditRequest, control: string): string {
  const {
    out: _out,
    maxCalls: _calls,
    concurrency: _concurrency,
    header = [],
    param = {},
    seed = 1,
    ...kept
  } = request;
  if (kept.baseUrl !== undefined) kept.baseUrl = withoutQueryKeys(kept.baseUrl);
  const words = Object.entries({ ...kept, seed, control }).flatMap(([name, value]) => [
    flagOf(name),
    ...[value].flat().map((word) => quoted(String(word))),
  ]);
  const headers = header.flatMap((text) => ['--header', quoted(`${text.split(':')[0]}: ...`)]);
  const params = Object.entries(param).flatMap(([name, value]) => [
    '--param',
    quoted(`${name}=${JSON.stringify(value)}`),
  ]);
  const program = process.env.npm_command === 'exec' ? 'npx mustfail' : 'mustfail';
  return [program, 'audit', ...words, ...params, ...headers].join(' ');
}

function quoted(word: string): string {
  return /^[\w./:=,@%+-][\w./:=,@%+#-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
