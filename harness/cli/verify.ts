import { resolve } from 'node:path';
import { deriveLedger } from '../../ledger/derive.js';
import type { Ledger } from '../../ledger/figures/types.js';
import { readPlan } from '../../ledger/folder.js';
import { checkQuoted, type QuotedTable, quotedTables } from '../../ledger/verify/tables.js';
import type { Problem } from '../../ledger/verify/types.js';
import { MustfailError } from '../base/error.js';
import { counted, printable } from '../base/printable.js';
import type { VerifyRequest } from '../evidence/types.js';
import { type Result, worstOf } from '../findings/finding.js';
import { kindOf, newestFolder, supported } from '../report/kinds.js';
import { type Paint, painter } from '../report/terminal.js';
import { findingLines, markedLine, renderVerification } from '../report/verification.js';
import { exitOfResult } from './exit.js';
import { readPublicKeyFile } from './key-files.js';
import { print, printJson, useColour } from './output.js';

interface VerifyFlags {
  cell?: string;
  docs?: string[];
  key?: string;
  rewrite?: boolean;
  replay?: boolean;
  sources?: boolean;
  json?: boolean;
}

interface Report {
  result: Result;
  findings: Problem[];
  /** As the terminal shows it. */
  text: string;
}

type FolderReport = Report & { dir: string; notes: string[]; ledger?: Ledger };

type TableReport = Report & Omit<QuotedTable, 'table'> & { figures: number };

export async function verify(named: string[], flags: VerifyFlags): Promise<void> {
  const { cell, docs = [], key, rewrite, replay, sources, json } = flags;
  const publicKey = key === undefined ? undefined : readPublicKeyFile(key);
  const quoted = docs.flatMap(quotedTables);
  const paint = painter(useColour());

  const folders: FolderReport[] = [];
  for (const dir of foldersOf(named, quoted, cell)) {
    const report = await ofFolder(dir, { cell, publicKey, rewrite, replay, sources }, paint);
    if (!json) print(`${folders.length > 0 ? '\n' : ''}${report.text}`);
    folders.push(report);
  }
  const tables: TableReport[] = [];
  for (const table of quoted) {
    const ledger = folders.find(({ dir }) => resolve(dir) === resolve(table.dir))?.ledger;
    tables.push(ofTable(table, ledger ?? (await deriveLedger(table.dir)), cell, paint));
  }

  const result = worstOf([...folders, ...tables].map((report) => report.result));
  if (json) printJson({ result, folders: folders.map(dataOf), tables: tables.map(dataOf) });
  else if (tables.length > 0) print(['', ...tables.map(({ text }) => text)].join('\n'));
  process.exitCode = exitOfResult[result];
}

/** With `--cell`, those that have the cell. If none has, the first is left to say which name was meant. */
function foldersOf(named: string[], quoted: QuotedTable[], cell: string | undefined): string[] {
  const given = named.length > 0 ? named : quoted.map(({ dir }) => dir);
  const all = given.length > 0 ? given : [newestFolder('verify')];
  const dirs = [...new Map(all.map((dir) => [resolve(dir), dir])).values()];
  if (cell === undefined) return dirs;
  const grids = dirs.filter((dir) => kindOf(dir).takes?.includes('cell'));
  if (grids.length === 0)
    throw new MustfailError('usage', `${kindOf(String(dirs[0])).title} has no cells. Leave out --cell.`);
  const having = grids.filter((dir) => readPlan(dir).cells.some(({ name }) => name === cell));
  return having.length > 0 ? having : grids;
}

async function ofFolder(dir: string, request: VerifyRequest, paint: Paint): Promise<FolderReport> {
  const { title, takes } = kindOf(dir);
  const { shown, ...verified } = await supported(dir, 'verify')(dir, request);
  const findings = [...verified.findings];
  if (request.publicKey !== undefined && !takes?.includes('publicKey')) {
    findings.push({ message: `${title} is not signed, so --key cannot vouch for it.` });
  }
  const unchecked = request.sources && !takes?.includes('sources');
  const notes = [
    ...verified.notes,
    ...(['replay', 'rewrite'] as const)
      .filter((flag) => request[flag] && !takes?.includes(flag))
      .map((flag) => `--${flag} applies only to a grid, so it did nothing here.`),
    ...(unchecked ? [`${title} lists no source files, so --sources could check none.`] : []),
  ];
  const result = worstOf([
    findings.length > 0 ? 'fail' : 'pass',
    verified.result ?? 'pass',
    unchecked ? 'inconclusive' : 'pass',
  ]);
  const verdict = markedLine(result, `${dir}: ${result === 'fail' ? 'the evidence does not hold' : shown}.`, paint);
  const { ledger } = verified;
  const text = ledger
    ? renderVerification(dir, { result, findings, notes, ledger }, paint)
    : [verdict, ...findingLines(findings), ...notes.map(printable)].join('\n');
  return { dir, ...verified, result, findings, notes, text };
}

function ofTable(quoted: QuotedTable, ledger: Ledger, cell: string | undefined, paint: Paint): TableReport {
  const { file, line, dir } = quoted;
  const { figures, findings } = checkQuoted(quoted, ledger, cell);
  const title = `${file}:${line}: ${counted(figures, 'figure')} compared with ${dir}`;
  const result = findings.length > 0 ? 'fail' : 'pass';
  return {
    file,
    line,
    dir,
    figures,
    result,
    findings,
    text: [markedLine(result, title, paint), ...findingLines(findings)].join('\n'),
  };
}

function dataOf({ text: _text, ledger, ...data }: Report & { ledger?: Ledger }): object {
  return { ...data, cells: ledger?.cells.map(({ cell, n, missing }) => ({ cell, n, missing })) };
}
