import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import type { Option } from 'commander';
import { withoutQueryKeys } from '../../recorder/redact.js';
import { audit as runAudit } from '../audit/audit.js';
import { listControls } from '../audit/list.js';
import { writeOrigin } from '../audit/origin.js';
import { type AnyInput, type AuditRequest, checkRequest, NAMING } from '../audit/request.js';
import type { Listing } from '../audit/source.js';
import type { AuditReport } from '../audit/types.js';
import { printable } from '../base/printable.js';
import { shellWord } from '../base/shell.js';
import { checkKnown, checkUsage, flagOf } from '../base/usage.js';
import { readBaseline } from '../findings/baseline.js';
import { renderListing } from '../report/audit/list.js';
import { type Replay, renderAudit, warningsShown } from '../report/audit/text.js';
import { endpointOf } from './endpoint.js';
import { Exit, exitOfError, exitOfResult, interruption } from './exit.js';
import { note, print, printJson } from './output.js';

const DEFAULT_CONFIG = 'mustfail.yaml';
const PROGRESS_EVERY_MS = 3000;

const PROGRAM = process.env.npm_command === 'exec' ? 'npx mustfail' : 'mustfail';

type AuditFlags = AuditRequest & {
  config?: string;
  only?: string[];
  json?: boolean;
  list?: boolean;
  warnings?: boolean;
};

/** `options` are the command's own, by which a config file is read. */
export async function audit(flags: AuditFlags, options: readonly Option[]): Promise<void> {
  const { config, only, json, list, warnings, ...request } = flags;
  const named = NAMING.find((option) => Object.hasOwn(request, option));
  const file = config ?? (named === undefined && existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  if (file !== undefined) {
    const own = named ?? (request.name === undefined ? undefined : 'name');
    checkUsage(
      own === undefined,
      `Each audit in ${file} has its own ${flagOf(own ?? '')}. Leave out that flag or --config.`,
    );
    return auditSuite({ ...flags, config: file }, options);
  }
  checkUsage(only === undefined, `--only needs --config, or a ${DEFAULT_CONFIG} and no verifier or spec.`);
  if (list) {
    const listing = await listingOf(request);
    return json ? printJson(listing) : print(renderListing(listing));
  }
  const signal = interruption();
  const report = await runAudit({ ...inputOf(request), signal });
  const { out: _out, baseline: _file, updateBaseline: _update, name: _name, ...again } = request;
  const words = (control: string): string[] => flagWords({ ...again, seed: report.seed, control }).map(shellWord);
  const replay = { of: (control: string) => `${PROGRAM} audit ${words(control).join(' ')}` };
  if (request.out !== undefined) {
    const { seed: _seed, control: _control, ...kept } = again;
    writeOrigin(request.out, request, report, flagWords(kept));
  }
  if (json) printJson(withReplays(report, replay));
  else print(renderAudit(report, replay, warningsShown(warnings)));
  if (request.out !== undefined) note(`The evidence and the controls are in ${request.out}`);
  process.exitCode = signal.aborted ? Exit.interrupted : exitOfResult[report.result];
}

async function auditSuite(given: AuditFlags & { config: string }, options: readonly Option[]): Promise<void> {
  const { config, only, json, list, warnings, out: _out, ...flags } = given;
  const { readConfig } = await import('./audit-config.js');
  const { folderOfAudit, runSuite } = await import('../audit/suite.js');
  const { renderSuite, suiteReplay } = await import('../report/audit/suite.js');
  const { audits, out: configured } = readConfig(config, options, flags);
  const names = audits.map(({ name }) => name);
  for (const name of only ?? []) checkKnown('audit', name, names);
  const chosen = audits.filter(({ name }) => only?.includes(name) ?? true);
  checkUsage(flags.control === undefined || chosen.length === 1, '--control needs --only with the name of one audit.');
  const out = given.out ?? configured;
  // Evidence holds no path of this machine.
  const path = relative('.', config);
  const place = { config: path.startsWith('..') ? basename(config) : path, out: out && resolve(out) };
  // The paths and commands in the file are from its own folder.
  process.chdir(dirname(config));
  if (list) {
    const listed = [];
    for (const { name, request } of chosen) listed.push({ name, ...(await listingOf(request())) });
    if (json) return printJson({ audits: listed });
    return print(listed.map((one) => `== ${printable(one.name)}\n\n${renderListing(one)}`).join('\n'));
  }

  const signal = interruption();
  const entries = chosen.map(({ name, request }) => ({ name, input: () => inputOf(request()) }));
  const suite = await runSuite(entries, { ...place, signal });
  for (const [index, { name, request }] of chosen.entries()) {
    const report = suite.audits[index]?.report;
    if (report && place.out) writeOrigin(folderOfAudit(place.out, name), request(), report);
  }
  const { baseline: _file, updateBaseline: _update, control: _control, seed: _seed, ...again } = flags;
  const replayIn = suiteReplay(config, PROGRAM, flagWords(again));
  const shown = suite.audits.map((one) => ({
    ...one,
    report: one.report && withReplays(one.report, replayIn(one.name, one.report)),
  }));
  if (json) printJson({ ...suite, audits: shown });
  else print(renderSuite(suite, replayIn, warnings));

  const ran = chosen.filter((_, index) => suite.audits[index]?.report);
  for (const file of new Set(ran.flatMap(({ request }) => request().baseline ?? []))) {
    const strangers = [...readBaseline(file, true).keys()].filter((name) => !names.includes(name)).join(', ');
    if (strangers) note(`note: ${basename(file)} accepts findings of audits that ${config} lacks: ${strangers}.`);
  }
  if (out !== undefined) note(`The evidence and the controls are in ${out}`);
  const [failure] =
    suite.result === 'fail'
      ? []
      : suite.audits.flatMap(({ error }) => (error ? exitOfError[error.code] : [])).sort((a, b) => a - b);
  process.exitCode = signal.aborted ? Exit.interrupted : (failure ?? exitOfResult[suite.result]);
}

function listingOf(request: AuditRequest): Promise<Listing> {
  checkRequest(request, flagOf, false);
  return listControls(request);
}

function inputOf(request: AuditRequest): AnyInput {
  checkRequest(request, flagOf);
  return { ...request, endpoint: () => endpointOf(request), onProgress: progress(), onNote: note };
}

function withReplays(report: AuditReport, replay: Replay): AuditReport {
  const findings = report.findings.map((finding) =>
    finding.counterexample ? { ...finding, replay: replay.of(finding.counterexample.control) } : finding,
  );
  return { ...report, findings };
}

function progress(): AnyInput['onProgress'] {
  const startedAt = Date.now();
  let [shownAt, resumed] = [startedAt, false];
  return ({ done, total, kept }) => {
    if (kept > 0 && !resumed) note('Resuming an unfinished audit.');
    resumed ||= kept > 0;
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = Date.now();
    const seconds = (((shownAt - startedAt) / 1000) * (total - done)) / (done - kept);
    const left = seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.ceil(seconds)} s`;
    note(
      `${Math.floor((100 * done) / Math.max(total, 1))}% done${seconds > 0 && done > kept ? `, about ${left} left` : ''}`,
    );
  };
}

/** A request as flags, less those that only bound its cost. The values of headers are left for the user to fill in. */
function flagWords(request: AuditRequest): string[] {
  const {
    maxCalls: _calls,
    concurrency: _concurrency,
    queue: _queue,
    shard: _shard,
    header = [],
    param = {},
    ...kept
  } = request;
  if (kept.baseUrl !== undefined) kept.baseUrl = withoutQueryKeys(kept.baseUrl);
  // A shell may have made hundreds of paths of a pattern, and one control needs one of them.
  const own = [kept.task ?? []].flat().find((path) => kept.control?.startsWith(`${basename(path)}::`));
  if (own !== undefined) kept.task = own;
  return [
    ...Object.entries(kept).flatMap(([name, value]) =>
      value === true ? flagOf(name) : [value].flat().flatMap((each) => [flagOf(name), String(each)]),
    ),
    ...Object.entries(param).flatMap(([name, value]) => ['--param', `${name}=${JSON.stringify(value)}`]),
    ...header.flatMap((text) => ['--header', `${text.split(':')[0]}: ...`]),
  ];
}
