// Where the answers for a row are made. Each caller of the grader has one, with processes of its own.
import { join } from 'node:path';
import type { AnyInput } from '../../audit/request.js';
import { packageRoot } from '../../base/package.js';
import { createRandom, type Seed } from '../../base/random.js';
import { openSandbox } from '../../sandbox/sandbox.js';
import type { Sandbox } from '../../sandbox/types.js';
import { nodeView, pythonView } from '../../sandbox/view.js';
import { choosePython } from '../../verifiers/python/interpreter.js';
import type { Row } from '../dataset/rows.js';
import type { Exercise } from './cheats/cheat.js';
import type { Language } from './golds.js';
import { type Host, HostLost } from './languages/host.js';
import { JAVASCRIPT_HOST, javaScriptToolchain, openJavaScriptHost } from './languages/javascript.js';
import type { Toolchain } from './languages/language.js';
import { openPythonHost, PYTHON_FOLDER, pythonToolchain } from './languages/python.js';
import type { Column } from './languages/sql.js';
import { type Mutated, mutateProgram, unmutated } from './mutate-program.js';
import { mutateQuery } from './mutate-query.js';
import { type Columns, referenceOf } from './reference.js';

export interface Reading {
  /** What comes before the code, if it is a body. */
  prefix: string;
  entry?: string;
  /** A query has none, and nor has a gold that cannot be read. */
  exercise?: Exercise;
  mutate(): Promise<Mutated>;
}

export interface Workshop {
  read(row: Row, code: string): Promise<Reading>;
  close(): Promise<void>;
}

export interface Materials {
  language: Language;
  seed: Seed;
  columns: Columns;
  /** The columns that the sample's queries name. */
  known: Column[];
  databaseOf?(cells: Row['cells']): string | undefined;
}

export interface Site {
  sandbox: Pick<Sandbox, 'kind' | 'whyNone'>;
  open(): Workshop;
}

/** `files` are the databases, which the sandbox has to show. */
export async function findSite(input: AnyInput, materials: Materials, files: string[]): Promise<Site> {
  const { language, databaseOf } = materials;
  if (language === 'sql' && !databaseOf) return { sandbox: { kind: 'none' }, open: () => workshopOf(materials, true) };
  const isNode = language === 'javascript';
  const { program, read } = isNode ? nodeView() : await pythonView(choosePython(input.python));
  const own = isNode ? [JAVASCRIPT_HOST, join(packageRoot, 'package.json')] : [PYTHON_FOLDER];
  const sandbox = await openSandbox({ kind: input.sandbox, read: [...read, ...own, ...files] });
  const openHost = (): Host => (isNode ? openJavaScriptHost : openPythonHost)(program, sandbox);
  // Where none starts, the host only parses.
  return { sandbox, open: () => workshopOf(materials, sandbox.whyNone === undefined, [openHost(), openHost()]) };
}

function workshopOf(
  { language, seed, columns, known, databaseOf }: Materials,
  mayRun: boolean,
  hosts: Host[] = [],
): Workshop {
  const [host] = hosts;
  const close = async (): Promise<void> => void (await Promise.all(hosts.map((each) => each.close())));

  async function read({ row, cells }: Row, code: string): Promise<Reading> {
    const random = createRandom(seed, `mutants of row ${row}`);
    if (language === 'sql' || !host) {
      const file = mayRun ? databaseOf?.(cells) : undefined;
      const gap = databaseOf && !file ? ({ why: mayRun ? 'no-database' : 'no-sandbox' } as const) : undefined;
      const mutate = async () => ({
        ...(gap && { gap }),
        ...(await mutateQuery(code, known, host && file ? { file, host } : undefined, random)),
      });
      return { prefix: '', mutate: () => mutate().catch(asGap) };
    }
    const tools = sharing(hosts.map(language === 'python' ? pythonToolchain : javaScriptToolchain));
    const reference = await referenceOf(code, cells, columns, tools);
    if (typeof reference === 'string') return unreadable(unmutated({ why: 'unread', said: reference }));
    const mutate = async () =>
      mayRun ? mutateProgram(reference, tools, random).catch(asGap) : unmutated({ why: 'no-sandbox' });
    return { prefix: reference.prefix, entry: reference.entry?.name, exercise: reference.exercise, mutate };
  }

  return { read: (row, code) => read(row, code).catch((error) => unreadable(asGap(error))), close };
}

/** Mutants take most of an audit's time, so they are dealt out in turn. There are as many hosts on every machine. */
function sharing(all: Toolchain[]): Toolchain {
  const first = all[0] as Toolchain;
  return {
    ...first,
    async run(runs) {
      if (runs.programs.length < all.length) return first.run(runs);
      const shares = await Promise.all(
        all.map(({ run }, own) => run({ ...runs, programs: runs.programs.filter((_, at) => at % all.length === own) })),
      );
      return runs.programs.map((_, at) => shares[at % all.length]?.shift() ?? []);
    },
  };
}

function unreadable(mutated: Mutated): Reading {
  return { prefix: '', mutate: async () => mutated };
}

function asGap(error: unknown): Mutated {
  if (!(error instanceof HostLost)) throw error;
  return unmutated({ why: 'not-run', said: error.message });
}
