import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { injectionProblems } from '../../recorder/scripted/model.js';
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { counted } from '../base/printable.js';
import type { Seed } from '../base/random.js';
import { checkStored } from '../base/stored.js';
import type { Verified } from '../evidence/types.js';
import { judge, type Terms } from '../findings/judge.js';
import { releasedFigures } from '../migrations/audit.js';
import { verifyByEitherReading } from '../migrations/old-reading.js';
import { SOURCES } from '../sources/index.js';
import { Comparison } from './against/comparison.js';
import { isOld } from './against/old-version.js';
import { againstLines } from './against/sentences.js';
import type { Outcome } from './against/types.js';
import {
  CONTROLS_FOLDER,
  EVIDENCE_FORMAT,
  REPORT_FILE,
  readEvidence,
  readJson,
  type StoredEvidence,
} from './evidence.js';
import { withJudging } from './judging/figures.js';
import { JudgeRecord } from './judging/record.js';
import { withJudgingWords } from './judging/sentences.js';
import type { JudgingLine } from './judging/types.js';
import { DEFAULT_SEED } from './request.js';
import { worded } from './sentences.js';
import type { Fold, Source } from './source.js';
import {
  type Answer,
  type AuditFinding,
  type AuditPlan,
  type AuditReport,
  type Header,
  type Remark,
  remark,
  type Stopped,
  type UnwordedReport,
} from './types.js';

/** Raise it when the same evidence would give other figures or remarks. Other words need no new number. */
const DERIVATION = 3;

export interface Derivation {
  fold: Fold<object>;
  judging(): JudgeRecord | undefined;
  add(step: number, line: object): void;
  /** Measures once. What it gives judges the result, and may be asked on several terms. */
  finish(stopped: Stopped): (terms: Terms) => AuditReport;
}

/** The report is a function of the evidence alone. */
export async function startDerivation(header: Header): Promise<Derivation> {
  const { plan, drawn } = header;
  const source = await SOURCES[header.source].load();
  const fold = source.fold(plan, drawn);
  const old = header.against && (await startDerivation({ ...header, ...header.against, against: undefined }));
  const comparison = new Comparison(source.compared.noun);
  const outcomesOf = (line: object, of: object, record: JudgeRecord | undefined): Outcome[] => {
    if (!isJudging(line)) return source.compared.outcomes(line, of);
    return (line.judging === 'call' && record && source.compared.judged?.(line, record)) || [];
  };
  const digest = createHash('sha256').update(jsonText(header));
  let judging: JudgeRecord | undefined;
  return {
    fold,
    judging: () => judging,
    add(step, line) {
      digest.update(jsonText({ step, line }));
      if (old && isOld(line)) {
        old.add(step, line.old);
        for (const outcome of outcomesOf(line.old, old.fold, old.judging())) comparison.addOld(outcome);
        return;
      }
      if (!isJudging(line)) fold.add(line);
      else if (line.judging === 'panel') judging = new JudgeRecord(line, plan.seed);
      else if (judging?.panel.rows[line.row]) judging.add(line);
      else throw new MustfailError('format', 'The evidence has a call on a row that it lacks. Audit again.');
      for (const outcome of old ? outcomesOf(line, fold, judging) : []) comparison.addNew(outcome);
    },
    finish(stopped) {
      const own = fold.finish(stopped, judging);
      const { remarks, sampled, ...figures } = judging ? withJudging(own, judging, plan, !stopped) : own;
      if (stopped === 'no-verdict') remarks.push(remark('unmeasured', 'stopped-early', {}));
      if (stopped === 'interrupted') remarks.push(remark('unmeasured', 'interrupted', {}));
      const untested = stopped || plan.control !== null ? [] : figures.untested;
      const isCut = ({ severity, kind }: Remark): boolean => severity === 'unmeasured' || kind === 'controls-not-run';
      const complete = plan.control === null && !sampled && !remarks.some(isCut);
      const gaps = untested.map((clause) => remark('unmeasured', 'untested', { clause }));
      const before = stopped === 'interrupted' ? undefined : old?.finish(null)({});
      const since = before && comparison.finish(before, worded(judge(remarks), source.sentences));
      if (since) remarks.push(...comparison.remarks());
      return ({ strict, accepted = [] }) => {
        const judged = judge(
          strict ? [...remarks, ...gaps] : remarks,
          { strict, accepted },
          {
            lookedFor: ({ id }) => complete && !gaps.some((gap) => gap.id === id),
            sameTrials: ({ seed }) => repeatsTrials(plan, seed),
          },
        );
        const report: UnwordedReport = {
          format: 1,
          derivation: DERIVATION,
          evidence: digest
            .copy()
            .update(canonicalJson({ stopped, strict: Boolean(strict), accepted }))
            .digest('hex'),
          source: header.source,
          seed: plan.seed,
          replayed: plan.control,
          repeats: plan.repeats,
          ...figures,
          complete,
          ...(since && { against: since.figures }),
          ...worded(judged, source.sentences),
        };
        const words = {
          ...source.words(report),
          ...(since && { against: againstLines(since.figures, since.changes, before) }),
        };
        return { ...report, words: report.judge ? withJudgingWords(words, report.judge) : words };
      };
    },
  };
}

const isJudging = (line: object): line is JudgingLine => 'judging' in line;

/** Whether this audit would count what one on that seed counted. A verifier with a tolerance errs by chance. */
export function repeatsTrials({ seed, tolerate }: AuditPlan, other: Seed = DEFAULT_SEED): boolean {
  return String(seed) === String(other) && tolerate.falsePass + tolerate.falseFail === 0;
}

export interface StoredAudit {
  evidence: StoredEvidence;
  source: Source;
  report: AuditReport;
  fold: Fold<object>;
  judging?: JudgeRecord;
}

/** The report, derived again from the evidence in a folder. No code of the user's is loaded. */
export async function readAudit(dir: string): Promise<StoredAudit> {
  const evidence = readEvidence(dir);
  const { header, file } = evidence;
  if (!Object.hasOwn(SOURCES, header.source)) {
    throw new MustfailError('format', `${file} is from a source that this release lacks. Upgrade mustfail.`);
  }
  const source = await SOURCES[header.source].load();
  checkStored(`${source.schema}-header`, header, `${file}:1`, EVIDENCE_FORMAT);
  if (header.against) checkStored(`${source.schema}-header`, header.against, `${file}:1`);
  const { add, finish, fold, judging } = await startDerivation(evidence.header);
  for (const { step, line, place } of evidence.steps()) {
    const own = header.against && isOld(line) ? line.old : line;
    checkStored(isJudging(own) ? 'audit-judging' : source.schema, own, place);
    add(step, line);
  }
  const { stopped, ...terms } = evidence.end ?? { stopped: 'interrupted' };
  const report = finish(stopped)(terms);
  return {
    evidence,
    source,
    fold,
    judging: judging(),
    report: { ...report, evidence: evidence.digest ?? report.evidence },
  };
}

/** Compares the stored report and control files with those that derive, and lets the source check its controls. */
export function verifyAudit(dir: string, digest?: string): Promise<Verified> {
  return verifyByEitherReading(
    () => compareWithEvidence(dir, digest),
    () => readEvidence(dir).format === 1,
  );
}

async function compareWithEvidence(dir: string, digest?: string): Promise<Verified> {
  const { evidence, report, fold } = await readAudit(dir);
  const { problems = [], notes = [] } = fold.check?.() ?? {};
  for (const { line, place } of report.model ? evidence.steps() : []) {
    for (const problem of injectionProblems((line as Partial<Answer>).exchanges ?? []))
      problems.push(`${basename(place)}: ${problem}`);
  }
  const findings = (): Verified['findings'] => problems.map((message) => ({ message }));
  if (!evidence.end && !existsSync(join(dir, REPORT_FILE))) {
    notes.push('Run the same command again to finish it.');
    return { result: 'inconclusive', findings: findings(), notes, shown: 'the audit was cut short' };
  }
  const stored = readJson<AuditReport>('audit', join(dir, REPORT_FILE));
  if (stored.derivation > DERIVATION) {
    throw new MustfailError('format', `${join(dir, REPORT_FILE)} was derived by a later release. Upgrade mustfail.`);
  }
  // The evidence says which release it is from, so that an edited report cannot pass for an older one.
  const current = evidence.format === EVIDENCE_FORMAT;
  if (!current) notes.push(`${REPORT_FILE} was derived by an earlier release. "mustfail report" derives it anew.`);
  const [held, derived] = [stored, report].map(current ? withoutWords : releasedFigures) as [Figures, Figures];
  for (const key of Object.keys(derived)) {
    if (canonicalJson(held[key] ?? null) === canonicalJson(derived[key] ?? null)) continue;
    const changed = `${basename(evidence.file)} has changed since ${REPORT_FILE} was written.`;
    problems.push(key === 'evidence' ? changed : `"${key}" in ${REPORT_FILE} is not what the evidence gives.`);
  }
  if (digest !== undefined && digest !== stored.evidence)
    problems.push('Its folder holds another run than the suite made.');
  problems.push(...controlFileProblems(join(dir, CONTROLS_FOLDER), fold.files?.() ?? []));
  return { findings: findings(), notes, shown: 'the audit derives from its evidence' };
}

type Figures = Record<string, unknown>;

function withoutWords({ words: _words, ...report }: AuditReport): Figures {
  const data = ({
    summary: _summary,
    fault: _fault,
    lines: _lines,
    reproduce: _code,
    beyond: _beyond,
    ...rest
  }: AuditFinding): object => rest;
  return {
    ...report,
    clauses: report.clauses.map(({ reason: _reason, ...rest }) => rest),
    findings: report.findings.map(data),
    notes: report.notes?.map(data),
    accepted: report.accepted?.map(data),
    warnings: report.warnings.length,
    unmeasured: report.unmeasured.length,
  };
}

/** Users run these files in their own tests, where a known-bad that has been overwritten would prove nothing. */
function controlFileProblems(folder: string, files: Iterable<[string, string]>): string[] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const extra = new Set(
    paths.filter((path) => !basename(path).startsWith('.') && statSync(join(folder, path)).isFile()),
  );
  const [changed, missing]: [string[], string[]] = [[], []];
  for (const [path, content] of new Map(files)) {
    if (!extra.delete(join(path))) missing.push(path);
    else if (!readFileSync(join(folder, path)).equals(Buffer.from(content))) changed.push(path);
  }
  return Object.entries({ 'differ from the evidence': changed, 'are missing': missing, 'are no control': [...extra] })
    .filter(([, wrong]) => wrong.length > 0)
    .map(
      ([what, wrong]) => `Files in ${CONTROLS_FOLDER}/ ${what}: ${counted(wrong.length, 'file')}, first ${wrong[0]}.`,
    );
}
