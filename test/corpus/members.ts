// Finds the members of the corpus and audits them. README.md in this folder says how to add one.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { audit } from '../../harness/audit/audit.js';
import type { AnyInput } from '../../harness/audit/request.js';
import type { AuditReport } from '../../harness/audit/types.js';

export const CORPUS: string = fileURLToPath(new URL('.', import.meta.url));
const BIN = join(CORPUS, '../../dist/harness/cli/main.js');

/** A member as its folder's `members.js` gives it. Its other keys are options of `audit()`. */
export interface Written extends AnyInput {
  /** The arguments of a command that is run in place of `audit()`, in the member's folder. */
  args?: string[];
  /** What is wrong with it. */
  fault?: string;
  /** Where the fault was reported, if it was. */
  reported?: string;
  /** The likely causes that would be true of it. */
  causes?: string[];
  /** Why mustfail does not tell it from a sound member yet. */
  missed?: string;
  /** Why mustfail accuses it, though it is sound. */
  accused?: string;
}

export interface Member extends Written {
  folder: string;
  title: string;
  sound: boolean;
}

export type Report = Pick<AuditReport, 'result' | 'findings'> & Partial<AuditReport>;

export function folders(): string[] {
  return readdirSync(CORPUS)
    .filter((folder) => existsSync(join(CORPUS, folder, 'members.js')))
    .sort();
}

export async function membersOf(folder: string): Promise<Member[]> {
  const { options, sound, faulty } = await import(pathToFileURL(join(CORPUS, folder, 'members.js')).href);
  const listed = (members: Record<string, Written>, isSound: boolean): Member[] =>
    Object.entries(members).map(([title, member]) => ({ ...options, ...member, folder, title, sound: isSound }));
  return [...listed(sound, true), ...listed(faulty, false)];
}

/** It changes the working folder while it runs, so only one may run at a time. */
export async function reportOf(member: Member, seed: number): Promise<Report> {
  const { folder, title, sound, args, fault, reported, causes, missed, accused, ...options } = member;
  const before = process.cwd();
  process.chdir(join(CORPUS, folder));
  try {
    return await (args ? reportOfCommand(args, seed) : audit({ ...options, seed }));
  } finally {
    process.chdir(before);
  }
}

async function reportOfCommand(args: string[], seed: number): Promise<Report> {
  const out = mkdtempSync(join(tmpdir(), 'mustfail-corpus-'));
  const { PATH, HOME, TMPDIR, MUSTFAIL_PYTHON } = process.env;
  const settings = { env: { PATH, HOME, TMPDIR, MUSTFAIL_PYTHON, PYTHONDONTWRITEBYTECODE: '1' }, maxBuffer: 2 ** 28 };
  const seeding = args[0] === 'run' ? ['--seeds', `${seed}-${seed}`] : ['--seed', `${seed}`];
  const words = [BIN, ...args, ...seeding, '--out', join(out, 'evidence'), '--json'];
  try {
    const printed = await new Promise<string>((resolve, reject) => {
      execFile(process.execPath, words, settings, (error, stdout, stderr) =>
        error?.code === 2 || !stdout ? reject(new Error(stderr || stdout)) : resolve(stdout),
      );
    });
    const document = JSON.parse(printed);
    return args[0] === 'run' ? document.report : document;
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}
