import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../base/error.js';
import { isFolder } from '../base/is-file.js';
import { FOLDER_FILES, type KindName, kindNameOf, OUT } from '../evidence/folder.js';
import type { Verified, VerifyRequest } from '../evidence/types.js';
import type { Compared, Reporter } from './types.js';

/** What `verify`, `report` and `diff` can do with one kind of folder. Each function loads its code when it is called. */
interface FolderKind {
  /** As it begins a sentence. */
  title: string;
  /** The options of `verify` that it honours. */
  takes?: (keyof VerifyRequest)[];
  verify?(dir: string, request: VerifyRequest): Promise<Verified>;
  report?(): Promise<Reporter>;
  /** Both paths are of this kind. */
  diff?(before: string, after: string): Promise<Compared>;
}

const KINDS: Record<KindName, FolderKind> = {
  grid: {
    title: 'A grid',
    takes: ['cell', 'publicKey', 'rewrite', 'replay', 'sources'],
    verify: async (dir, request) => (await import('../grid/verify.js')).verifyGrid(dir, request),
    report: async () => (await import('./grid/reporter.js')).gridReporter,
    diff: async (before, after) => (await import('./grid/diff.js')).diffGrids(before, after),
  },
  audit: {
    title: 'An audit',
    verify: async (dir) => (await import('../audit/derive.js')).verifyAudit(dir),
    report: async () => (await import('./audit/reporter.js')).auditReporter,
    diff: async (before, after) => (await import('./audit/compare.js')).diffAudits(before, after),
  },
  suite: {
    title: 'A suite of audits',
    verify: async (dir) => (await import('../audit/suite.js')).verifySuite(dir),
    report: async () => (await import('./audit/suite.js')).suiteReporter,
    diff: async (before, after) => (await import('./audit/compare.js')).diffSuites(before, after),
  },
  matrix: {
    title: 'A matrix',
    verify: async (dir) => (await import('../matrix/verify.js')).verifyMatrix(dir),
    diff: async (before, after) => (await import('./matrix/diff.js')).diffMatrices(before, after),
    report: async () => (await import('./matrix/reporter.js')).matrixReporter,
  },
  claims: {
    title: 'A check of claims',
    takes: ['publicKey'],
    verify: async (dir, request) => (await import('../evidence/receipts.js')).verifyClaimsFolder(dir, request),
  },
  deliberation: {
    title: 'A deliberation',
    takes: ['publicKey'],
    verify: async (dir, request) => (await import('../evidence/receipts.js')).verifyDeliberationFolder(dir, request),
  },
  recording: {
    title: 'A recording',
    verify: async (dir) => (await import('../evidence/recording.js')).verifyRecording(dir),
    report: async () => (await import('./recording.js')).recordingReporter,
  },
};

type Command = 'verify' | 'report';

export function kindOf(dir: string): FolderKind {
  const name = kindNameOf(dir);
  if (name) return KINDS[name];
  const files = Object.values(FOLDER_FILES).map(({ knownBy }) => knownBy[0]);
  const lacks = isFolder(dir) ? `holds none of ${files.join(', ')}` : 'is not a folder';
  const problem = existsSync(dir) ? lacks : 'does not exist';
  throw new MustfailError(
    'input',
    `${dir} ${problem}. Give a folder that "mustfail run", or another command's --out, wrote.`,
  );
}

/** What a command does with this folder. */
export function supported<C extends Command>(dir: string, command: C): NonNullable<FolderKind[C]> {
  const kind = kindOf(dir);
  const action = kind[command];
  if (action) return action;
  throw new MustfailError(
    'usage',
    `${dir} holds ${kind.title.toLowerCase()}, which "mustfail ${command}" cannot read.`,
  );
}

/** A file stands for a grid, whose `ledger.json` can be compared on its own. */
export function diffEvidence(before: string, after: string): Promise<Compared> {
  const [a, b] = [before, after].map((path) => (existsSync(path) && !isFolder(path) ? KINDS.grid : kindOf(path)));
  if (a && a === b && a.diff) return a.diff(before, after);
  const [first, second] = [a, b].map((kind) => kind?.title.toLowerCase());
  const problem =
    a === b ? `"mustfail diff" cannot compare ${first}` : `${before} holds ${first}, and ${after} ${second}`;
  throw new MustfailError('usage', `${problem}. Give two folders of one kind, such as two grids.`);
}

/** Of the folders under `mustfail-out/` that the command can read, the one whose evidence was written last. */
export function newestFolder(command: Command): string {
  const folders = (isFolder(OUT) ? readdirSync(OUT) : []).flatMap((entry) => {
    const dir = join(OUT, entry);
    const name = kindNameOf(dir);
    if (!name || !KINDS[name][command]) return [];
    const times = FOLDER_FILES[name].knownBy.map((file) => statSync(join(dir, file), { throwIfNoEntry: false }));
    return [{ dir, writtenAt: Math.max(...times.map((stats) => stats?.mtimeMs ?? 0)) }];
  });
  const [newest] = folders.sort((a, b) => b.writtenAt - a.writtenAt);
  if (newest) return newest.dir;
  throw new MustfailError('usage', `There is no evidence in ${OUT}/. Name a folder, or make one with "mustfail run".`);
}
