import {
  closeSync,
  cpSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { jsonText, tryParseExact } from '../base/exact-json.js';
import { isFolder } from '../base/is-file.js';
import { type Json, tryParse } from '../base/json.js';
import { writeError, writeWhole } from '../base/write-file.js';
import { lockFolder } from './lock.js';

/** Where evidence goes unless a command is told otherwise. */
export const OUT = 'mustfail-out';

/**
 * What each kind of evidence keeps at the top of its folder. A folder is of the first kind of whose `knownBy` it holds
 * any, so the recording, which other kinds hold too, comes last.
 */
export const FOLDER_FILES = {
  grid: {
    knownBy: ['plan.json', 'ledger.json'],
    also: ['runs', 'earlier', 'ledger.md', 'ledger.sig.json', 'terms.json'],
  },
  audit: { knownBy: ['audit.json', 'evidence.jsonl', 'evidence.json'], also: ['controls', 'origin.json'] },
  suite: { knownBy: ['suite.json'], also: ['audits'] },
  matrix: { knownBy: ['matrix.json', 'trials.unfinished.jsonl'], also: ['matrix.md', 'matrix.svg', 'trials.jsonl'] },
  claims: { knownBy: ['receipts'], also: ['claims.csv'] },
  deliberation: { knownBy: ['record.json'], also: ['context.json', 'receipt.json'] },
  recording: { knownBy: ['recording.jsonl'], also: [] },
} satisfies Record<string, { knownBy: string[]; also: string[] }>;

/** Where a folder keeps the evidence that later commands replaced, each in a numbered folder of its own. */
export const PREVIOUS = 'previous';
/** Apart from the evidence, whose bytes must not depend on a machine's variables. */
const FINGERPRINT_FILE = '.mustfail-resume';

export type KindName = keyof typeof FOLDER_FILES;

export const EVIDENCE_NAMES: string[] = Object.values(FOLDER_FILES).flatMap(({ knownBy, also }) => [
  ...knownBy,
  ...also,
]);

export function kindNameOf(dir: string): KindName | undefined {
  const names = Object.keys(FOLDER_FILES) as KindName[];
  return names.find((name) => FOLDER_FILES[name].knownBy.some((file) => existsSync(join(dir, file))));
}

/** The default folder of a command that has no plan to name it by. */
export function datedFolder(command: string): string {
  return join(OUT, `${command}-${new Date().toISOString().replace(/[-:.]/g, '')}`);
}

/** The default folder in which a command left this work unfinished, if one did. */
export function unfinishedFolder(fingerprint: string): string | undefined {
  const dirs = isFolder(OUT) ? readdirSync(OUT).map((name) => join(OUT, name)) : [];
  return dirs.find((dir) => wasBegunWith(dir, fingerprint));
}

function wasBegunWith(dir: string, fingerprint: string): boolean {
  const file = join(dir, FINGERPRINT_FILE);
  return existsSync(file) && readFileSync(file, 'utf8') === fingerprint;
}

export interface FolderClaim {
  kind: KindName;
  /**
   * Asked under the lock when the folder holds evidence of this kind. It gives the reason why this command may not
   * resume it, as words that follow the folder's name, or nothing if it may. Without it, no folder is resumed.
   */
  conflict?(): string | undefined;
  /** In place of `conflict`: the folder is resumed if it holds unfinished work of this fingerprint. */
  fingerprint?: string;
}

export interface Folder {
  dir: string;
  /** The folder held evidence that this command continues. */
  resumed: boolean;
  /** Opens a file of JSON lines for appending, and cuts off the half line that a killed command may have left. */
  openLog(name: string): Log;
  /** Whether the work that the folder holds was done with the code, settings and variables of this fingerprint. */
  wasBegunWith(fingerprint: string): boolean;
  /** Records that for the work that follows. With none, the work is over and nothing may resume it. */
  beginWith(fingerprint: string | undefined): void;
  /** Moves or copies those of the paths that exist to a new folder under `previous/`, and gives that. */
  setAside(paths: Iterable<string>, how?: 'move' | 'copy'): string;
  /** Closes the logs and unlocks the folder. A folder that the claim made, and that is still empty, is removed. */
  release(): void;
}

export interface Log {
  /** The values are in the file when this returns. If they cannot be, the file is as it was and this throws. */
  append(...values: unknown[]): void;
}

/** Locks a folder for one command, before anything is paid for. Evidence that it cannot resume is never overwritten. */
export function claimFolder(dir: string, { kind, conflict, fingerprint }: FolderClaim): Folder {
  const wasThere = existsSync(dir);
  if (wasThere && !statSync(dir).isDirectory()) {
    throw new MustfailError('usage', `${dir} is a file. Give --out a folder.`);
  }
  const unlock = lockFolder(dir);
  const descriptors: number[] = [];
  let released = false;

  function release(): void {
    if (released) return;
    released = true;
    for (const descriptor of descriptors) closeSync(descriptor);
    unlock();
    if (!kindNameOf(dir)) rmSync(join(dir, FINGERPRINT_FILE), { force: true });
    if (!wasThere && existsSync(dir) && readdirSync(dir).length === 0) rmdirSync(dir);
  }

  function openLog(name: string): Log {
    const file = join(dir, name);
    const descriptor = writing(file, () => openSync(file, 'a'));
    descriptors.push(descriptor);
    let size = 0;
    /** A last line that lacks only its line break is whole, and `readLog` gives it. */
    let owed = '';
    for (const { bytes, ended } of linesOf(file)) {
      if (!ended && tryParse(bytes.toString()) === undefined) break;
      size += bytes.length + Number(ended);
      owed = ended ? '' : '\n';
    }
    ftruncateSync(descriptor, size);
    return {
      append(...values) {
        const lines = Buffer.from(owed + values.map((value) => `${jsonText(value)}\n`).join(''));
        writing(
          file,
          () => writeFileSync(descriptor, lines),
          () => ftruncateSync(descriptor, size),
        );
        size += lines.length;
        owed = '';
      },
    };
  }

  const marker = join(dir, FINGERPRINT_FILE);
  const keeping: Pick<Folder, 'wasBegunWith' | 'beginWith' | 'setAside'> = {
    wasBegunWith: (fingerprint) => wasBegunWith(dir, fingerprint),
    beginWith: (fingerprint) => (fingerprint ? writeWhole(marker, fingerprint) : rmSync(marker, { force: true })),
    setAside: (paths, how = 'move') => setAside(dir, paths, how),
  };

  try {
    const resumed = fingerprint ? wasBegunWith(dir, fingerprint) : conflict !== undefined && kindNameOf(dir) === kind;
    const held = EVIDENCE_NAMES.find((name) => existsSync(join(dir, name)));
    const problem = resumed ? conflict?.() : held && `already holds ${held}`;
    if (problem) throw new MustfailError('usage', `${dir} ${problem}. Give --out another folder.`);
    if (fingerprint) keeping.beginWith(fingerprint);
    return { dir, resumed, openLog, release, ...keeping };
  } catch (error) {
    release();
    if (!(error instanceof MustfailError && error.code === 'format')) throw error;
    const mend = "If that file is not mustfail's, give --out another folder.";
    throw new MustfailError('format', `${error.message}\n${mend}`, { cause: error });
  }
}

function setAside(dir: string, paths: Iterable<string>, how: 'move' | 'copy'): string {
  let number = 1;
  while (existsSync(join(dir, PREVIOUS, String(number)))) number++;
  const aside = join(dir, PREVIOUS, String(number));
  for (const path of paths) {
    const [from, to] = [join(dir, path), join(aside, path)];
    if (!existsSync(from)) continue;
    try {
      mkdirSync(dirname(to), { recursive: true });
      if (how === 'move') renameSync(from, to);
      else cpSync(from, to, { recursive: true });
    } catch (cause) {
      throw writeError(to, cause);
    }
  }
  return aside;
}

/** The usual `conflict`: a folder resumes only under the plan that began it. */
export function planConflict(held: object, wanted: object): string | undefined {
  const parts = differingParts(held, wanted);
  return parts.length > 0 ? `holds the evidence of a different plan (it differs in: ${parts.join(', ')})` : undefined;
}

/** The keys under which two plans differ. */
export function differingParts(a: object, b: object): string[] {
  const spelling = (plan: object, part: string): string => canonicalJson(Reflect.get(plan, part) ?? null);
  return Object.keys({ ...a, ...b }).filter((part) => spelling(a, part) !== spelling(b, part));
}

/**
 * The values of a log, one at a time, each with its file and line for `checkStored`. The half line that a killed
 * command may have left at the end is passed over, and `onTorn` is told.
 */
export function* readLog(file: string, onTorn?: () => void): Iterable<{ value: Json; place: string }> {
  const decoder = new TextDecoder();
  let number = 0;
  for (const { bytes, ended } of linesOf(file)) {
    const text = decoder.decode(bytes);
    const [value, place] = [tryParseExact(text), `${file}:${++number}`];
    if (value !== undefined) yield { value, place };
    else if (text.trim() === '') continue;
    else if (ended) throw new MustfailError('format', `${place} is not JSON. Restore the file, or make it again.`);
    else onTorn?.();
  }
}

const CHUNK_BYTES = 1 << 20;

/** Read in chunks, because a long log is more than one string or buffer can hold. */
function* linesOf(file: string): Iterable<{ bytes: Buffer; ended: boolean }> {
  const descriptor = openSync(file, 'r');
  try {
    let begun: Buffer[] = [];
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(descriptor, buffer));
      if (chunk.length === 0) break;
      let start = 0;
      for (let end = chunk.indexOf(10); end !== -1; start = end + 1, end = chunk.indexOf(10, start)) {
        yield { bytes: Buffer.concat([...begun, chunk.subarray(start, end)]), ended: true };
        begun = [];
      }
      if (start < chunk.length) begun.push(chunk.subarray(start));
    }
    if (begun.length > 0) yield { bytes: Buffer.concat(begun), ended: false };
  } finally {
    closeSync(descriptor);
  }
}

function writing<T>(file: string, write: () => T, undo?: () => void): T {
  try {
    return write();
  } catch (cause) {
    undo?.();
    throw writeError(file, cause, 'The calls before this one are kept; free some space');
  }
}
