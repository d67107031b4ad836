import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digestText } from '../base/digest.js';
import { MustfailError, messageOf } from '../base/error.js';
import { withoutFolders } from '../base/without-folders.js';
import { writeWhole } from '../base/write-file.js';
import { claimFolder } from '../evidence/folder.js';
import type { Verified } from '../evidence/types.js';
import { type Result, worstOf } from '../findings/finding.js';
import { auditIn } from './audit.js';
import { readAudit, type StoredAudit, verifyAudit } from './derive.js';
import { readJson } from './evidence.js';
import type { AnyInput } from './request.js';
import type { AuditReport } from './types.js';

const SUITE_FILE = 'suite.json';
const AUDITS_FOLDER = 'audits';
const NOT_RUN: Failure = { code: 'interrupted', message: 'The suite was cut short before this audit had ended.' };

/** `input` may throw, since a mistake in one audit's keys must not hide the others. */
export interface SuiteEntry {
  name: string;
  input(): AnyInput;
}

export type Failure = Pick<MustfailError, 'code' | 'message'>;

export type SuiteAudit = { name: string } & (
  | { report: AuditReport; error?: never }
  | { report?: never; error: Failure }
);

export interface SuiteReport {
  result: Result;
  /** The config file, as the command named it. */
  config: string;
  audits: SuiteAudit[];
}

/** `suite.json`. It holds no result: each audit's is derived from its own folder, whose digest is here. */
interface StoredSuite {
  format: 1;
  config: string;
  audits: { name: string; evidence?: string; error?: Failure }[];
}

interface SuiteOptions {
  config: string;
  out?: string;
  signal: AbortSignal;
}

/** Runs each audit in turn. Of a suite that was cut short, only the audit that was under way is resumed. */
export async function runSuite(entries: SuiteEntry[], { config, out, signal }: SuiteOptions): Promise<SuiteReport> {
  // Reading it refuses a file of that name that is not mustfail's.
  const conflict = (): undefined => void readStoredSuite(String(out));
  const folder = out === undefined ? undefined : claimFolder(out, { kind: 'suite', conflict });
  try {
    const stored: StoredSuite['audits'] = entries.map(({ name }) => ({ name, error: NOT_RUN }));
    const save = (): void => {
      const suite: StoredSuite = { format: 1, config, audits: stored };
      if (out !== undefined) writeWhole(join(out, SUITE_FILE), `${JSON.stringify(suite, null, 2)}\n`);
    };

    async function run({ name, input }: SuiteEntry): Promise<SuiteAudit> {
      if (signal.aborted) return { name, error: NOT_RUN };
      try {
        return {
          name,
          report: await auditIn({ ...input(), name, signal, out: out && folderOfAudit(out, name) }, true),
        };
      } catch (thrown) {
        return { name, error: failureOf(thrown) };
      }
    }

    save();
    const audits: SuiteAudit[] = [];
    for (const [index, entry] of entries.entries()) {
      const audit = await run(entry);
      audits.push(audit);
      if (!signal.aborted) stored[index] = audit.report ? { name: audit.name, evidence: audit.report.evidence } : audit;
      save();
    }
    return suiteOf(config, audits);
  } finally {
    folder?.release();
  }
}

function failureOf(thrown: unknown): Failure {
  const code = thrown instanceof MustfailError ? thrown.code : 'environment';
  return { code, message: withoutFolders(messageOf(thrown), ['.']) };
}

function suiteOf(config: string, audits: SuiteAudit[]): SuiteReport {
  return { result: worstOf(audits.map(({ report }) => report?.result ?? 'inconclusive')), config, audits };
}

/** A name that is not a plain file name gets a digest, so that no two names share a folder on any file system. */
export function folderOfAudit(dir: string, name: string): string {
  const plain = name
    .toLowerCase()
    .replace(/[^a-z\d_-]+/g, '-')
    .slice(0, 60);
  return join(dir, AUDITS_FOLDER, plain === name ? name : `${plain}.${digestText(name).slice(0, 8)}`);
}

function readStoredSuite(dir: string): StoredSuite {
  return readJson<StoredSuite>('suite', join(dir, SUITE_FILE));
}

/** The suite's report, derived again, and the evidence of each audit that ran. */
export async function readSuite(dir: string): Promise<{ suite: SuiteReport; stored: Map<string, StoredAudit> }> {
  const { config, audits: listed } = readStoredSuite(dir);
  const stored = new Map<string, StoredAudit>();
  const audits: SuiteAudit[] = [];
  for (const { name, error } of listed) {
    const audit = error ? undefined : await readAudit(folderOfAudit(dir, name));
    if (audit) stored.set(name, audit);
    audits.push(audit ? { name, report: audit.report } : { name, error: error ?? NOT_RUN });
  }
  return { suite: suiteOf(config, audits), stored };
}

export async function verifySuite(dir: string): Promise<Verified> {
  const { audits } = readStoredSuite(dir);
  const verified: Verified = { findings: [], notes: [], shown: 'each audit that ran derives from its evidence' };
  for (const { name, evidence, error } of audits) {
    const { findings, notes, result } = error
      ? { findings: [], notes: [`It did not run: ${error.message}`], result: 'inconclusive' as const }
      : await verifyAudit(folderOfAudit(dir, name), evidence).catch((thrown) => ({
          findings: [failureOf(thrown)],
          notes: [],
          result: undefined,
        }));
    verified.findings.push(...findings.map(({ message }) => ({ message: `${name}: ${message}` })));
    verified.notes.push(...notes.map((note) => `${name}: ${note}`));
    verified.result ??= result;
  }
  const [parent, listed] = [join(dir, AUDITS_FOLDER), audits.map(({ name }) => folderOfAudit(dir, name))];
  const others = (existsSync(parent) ? readdirSync(parent) : []).filter((name) => !listed.includes(join(parent, name)));
  if (others.length > 0)
    verified.notes.push(`Not part of this suite's last run, and not checked: ${others.join(', ')}.`);
  return verified;
}
