import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStored } from '../../ledger/folder.js';
import type { Exchange } from '../../recorder/types.js';
import { MustfailError } from '../base/error.js';
import { jsonText, tryParseExact } from '../base/exact-json.js';
import { isObject } from '../base/json.js';
import { checkStored } from '../base/stored.js';
import { writeWhole } from '../base/write-file.js';
import { claimFolder, type Folder, type Log, planConflict, readLog } from '../evidence/folder.js';
import { FORMAT_1_FILE, fromFormat1, fromFormat2 } from '../migrations/audit.js';
import type { Answer, AuditEnd, AuditReport, Header } from './types.js';

export const EVIDENCE_FORMAT = 3;
export const REPORT_FILE = 'audit.json';
export const CONTROLS_FOLDER = 'controls';
const LOG_FILE = 'evidence.jsonl';

export interface EvidenceLog {
  /** The line that an earlier run left for this step. Steps are asked for in order. */
  stored(step: number): object | undefined;
  append(step: number, line: object): void;
  finish(end: AuditEnd, report: AuditReport, controls: Iterable<[path: string, content: string]>): void;
  release(): void;
}

export interface Opening {
  /** Of the verifier as it is now. Without one, nothing is resumed. */
  fingerprint: string | undefined;
  /** A suite knows an audit by its name, so a changed plan is no mistake there. */
  inSuite: boolean;
}

/** An unfinished run of the same audit is resumed. A finished one is set aside, since the verifier may have changed. */
export function openEvidence(dir: string, header: Header, opening: Opening): EvidenceLog {
  const conflict = (): string | undefined => {
    if (!hasEvidence(dir)) return 'holds no evidence';
    return opening.inSuite ? undefined : planConflict(readEvidence(dir).header.plan, header.plan);
  };
  const folder = claimFolder(dir, { kind: 'audit', conflict });
  try {
    const resumes = folder.resumed && canResume(folder, header, opening);
    const earlier = resumes ? readEvidence(dir).steps() : undefined;
    let ahead = earlier?.next();
    let log: Log | undefined;

    // Nothing is moved until a step has ended, so an audit that cannot start leaves the earlier one in place.
    const opened = (): Log => {
      if (log) return log;
      if (resumes) rmSync(join(dir, REPORT_FILE), { force: true });
      else {
        folder.beginWith(undefined);
        folder.setAside([...writtenControls(dir), REPORT_FILE, FORMAT_1_FILE, LOG_FILE]);
        writeWhole(join(dir, LOG_FILE), `${jsonText(header)}\n`);
        folder.beginWith(opening.fingerprint);
      }
      log = folder.openLog(LOG_FILE);
      return log;
    };
    return {
      stored(step) {
        while (ahead?.done === false && ahead.value.step < step) ahead = earlier?.next();
        return ahead?.done === false && ahead.value.step === step ? ahead.value.line : undefined;
      },
      append: (step, line) => opened().append({ step, line }),
      finish(end, report, controls) {
        opened().append({ end });
        // Code that stopped its own audit may go on to give the same function other settings.
        if (end.stopped !== 'interrupted' || header.plan.verifier === null) folder.beginWith(undefined);
        const files = Array.from(controls, ([path, content]) => ({ path: join(CONTROLS_FOLDER, path), content }));
        const inTheWay = files.filter(
          ({ path, content }) => existsSync(join(dir, path)) && readFileSync(join(dir, path), 'utf8') !== content,
        );
        folder.setAside(inTheWay.map(({ path }) => path));
        for (const { path, content } of files) writeWhole(join(dir, path), content);
        writeWhole(join(dir, REPORT_FILE), `${jsonText(report, 2)}\n`);
      },
      release() {
        earlier?.return(undefined);
        folder.release();
      },
    };
  } catch (error) {
    folder.release();
    throw error;
  }
}

function hasEvidence(dir: string): boolean {
  return [LOG_FILE, FORMAT_1_FILE].some((name) => existsSync(join(dir, name)));
}

function canResume({ dir, wasBegunWith }: Folder, header: Header, { fingerprint }: Opening): boolean {
  if (fingerprint === undefined || !wasBegunWith(fingerprint)) return false;
  return jsonText(readEvidence(dir).header) === jsonText(header);
}

/** Users keep cases of their own beside the controls. Where no index tells the two apart, the whole folder is given. */
function writtenControls(dir: string): string[] {
  const index = join(CONTROLS_FOLDER, 'index.jsonl');
  const lines = readStored(join(dir, index))?.split('\n').map(tryParseExact);
  if (!lines) return [CONTROLS_FOLDER];
  const files = lines.flatMap((line) => (isObject(line) && typeof line.file === 'string' ? line.file : []));
  return [...files.filter((file) => !file.includes('..')).map((file) => join(CONTROLS_FOLDER, file)), index];
}

export interface StoredStep {
  step: number;
  line: object;
  place: string;
}

export interface StoredEvidence {
  file: string;
  header: Header;
  /** In the order of their numbers, whatever the order in which they ended. */
  steps(): Generator<StoredStep, void>;
  /** Known once the steps have been read. An audit that was killed has none. */
  end?: AuditEnd;
  /** In which it was stored. Whatever that was, the rest has today's shape. */
  format: number;
  /** Of older evidence, whose digest is that of what was stored. */
  digest?: string;
}

type Entry = { step: number; line: object } | { end: AuditEnd };

export function readEvidence(dir: string): StoredEvidence {
  const file = join(dir, LOG_FILE);
  const whole = join(dir, FORMAT_1_FILE);
  if (!existsSync(file)) return fromFormat1(whole, readJson('audit-evidence', whole));
  const [first] = readLog(file);
  const header = checkStored<Header>('audit-header', first?.value, `${file}:1`, EVIDENCE_FORMAT);
  const evidence: StoredEvidence = { file, format: header.format, header, steps };

  function* steps(): Generator<StoredStep, void> {
    const early = new Map<number, StoredStep>();
    let next = 0;
    for (const { value, place } of readLog(file)) {
      if (place === first?.place) continue;
      const entry = checkStored<Entry>('audit-step', value, place);
      evidence.end = 'end' in entry ? entry.end : undefined;
      if ('end' in entry) continue;
      if (entry.step < next || early.has(entry.step)) {
        throw new MustfailError('format', `${place} repeats an earlier step. Restore the file, or audit again.`);
      }
      early.set(entry.step, { ...entry, place });
      for (; early.has(next); early.delete(next++)) yield early.get(next) as StoredStep;
    }
    yield* [...early.values()].sort((a, b) => a.step - b.step);
  }
  return header.format === 2 ? fromFormat2(evidence) : evidence;
}

export function readJson<T>(schema: string, file: string): T {
  const value = tryParseExact(readStored(file) ?? '');
  if (isObject(value)) return checkStored<T>(schema, value, file);
  throw new MustfailError('format', `${file} is missing or is not JSON. Restore it, or audit again.`);
}

/** The model calls of an earlier audit, numbered as if one channel had carried them all. */
export function recordedExchanges(dir: string): Exchange[] {
  let call = 0;
  return [...readEvidence(dir).steps()]
    .flatMap(({ line }) => ((line as Partial<Answer>).exchanges ?? []).toSorted((a, b) => a.call - b.call))
    .map((exchange) => ({ ...exchange, call: exchange.attempt === 1 ? ++call : call }));
}
