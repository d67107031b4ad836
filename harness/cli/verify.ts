import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { deriveLedger, type Ledger } from '../../ledger/derive.js';
import { readPlan } from '../../ledger/folder.js';
import { type Result, worstOf } from '../../ledger/result.js';
import { checkQuoted, type QuotedTable, quotedTables } from '../../ledger/verify/docs.js';
import type { Finding, VerifyOptions } from '../../ledger/verify/types.js';
import { verifyLedger } from '../../ledger/verify/verify.js';
import { MustfailError } from '../base/error.js';
import { counted, printable } from '../base/printable.js';
import { findingLines, markedLine, renderVerification } from '../report/ledger/verification.js';
import { type Paint, painter } from '../report/terminal.js';
import { exitOfResult } from './exit.js';
import { readPublicKeyFile } from './key-files.js';
import { newestFolder } from './newest-folder.js';
import { print, printJson, useColour } from './output.js';

interface VerifyFlags {
  cell?: string;
  docs?: string[];
  key?: string;
  rewrite?: boolean;
  replay?: boolean;
  json?: boolean;
}

interface Report {
  result: Result;
  findings: Finding[];
  /** As the terminal shows it. */
  text: string;
}

type FolderReport = Report & { dir: string; notes: string[]; ledger?: Ledger };

type TableReport = Report & Omit<QuotedTable, 'table'> & { figures: number };

export async function verify(named: string[], flags: VerifyFlags): Promise<void> {
  const { cell, docs = [], key, rewrite, replay, json } = flags;
  const publicKey = key === undefined ? undefined : readPublicKeyFile(key);
  const quoted = docs.flatMap(quotedTables);
  const paint = painter(useColour());

  const folders: FolderReport[] = [];
  for (const dir of foldersOf(named, quoted, cell)) {
    const report = await (isAudit(dir) ? ofAudit : ofGrid)(dir, { cell, publicKey, rewrite, replay }, paint);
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

function isAudit(dir: string): boolean {
  return existsSync(join(dir, 'audit.json'));
}

/** With `--cell`, those that have the cell. If none has, the first is left to say which name was meant. */
function foldersOf(named: string[], quoted: QuotedTable[], cell: string | undefined): string[] {
  const given = named.length > 0 ? named : quoted.map(({ dir }) => dir);
  const all = given.length > 0 ? given : [newestFolder(['plan.json', 'ledger.json', 'audit.json'])];
  const dirs = [...new Map(all.map((dir) => [resolve(dir), dir])).values()];
  if (cell === undefined) return dirs;
  const grids = dirs.filter((dir) => !isAudit(dir));
  if (grids.length === 0) throw new MustfailError('usage', 'An audit has no cells. Leave out --cell.');
  const having = grids.filter((dir) => readPlan(dir).cells.some(({ name }) => name === cell));
  return having.length > 0 ? having : grids;
}

async function ofGrid(
  dir: string,
  { replay, ...options }: VerifyOptions & { replay?: boolean },
  paint: Paint,
): Promise<FolderReport> {
  let verification = await verifyLedger(dir, options);
  if (replay) {
    // Only a replay loads cells and frameworks.
    const { withReplay } = await import('../grid/verify-replay.js');
    verification = await withReplay(dir, verification, options.cell);
  }
  return { dir, ...verification, text: renderVerification(dir, verification, paint) };
}

async function ofAudit(dir: string, { publicKey }: VerifyOptions, paint: Paint): Promise<FolderReport> {
  const { problems, notes } = await (await import('../audit/evidence.js')).verifyAudit(dir);
  const unsigned = publicKey === undefined ? [] : ['An audit is not signed, so --key cannot vouch for it.'];
  const findings = [...problems, ...unsigned].map((message) => ({ message }));
  const verdict = findings.length > 0 ? 'the evidence does not hold' : 'the audit derives from its evidence';
  const { result, text } = judged(`${dir}: ${verdict}.`, findings, paint);
  return { dir, result, findings, notes, text: [text, ...notes.map(printable)].join('\n') };
}

function ofTable(quoted: QuotedTable, ledger: Ledger, cell: string | undefined, paint: Paint): TableReport {
  const { file, line, dir } = quoted;
  const { figures, findings } = checkQuoted(quoted, ledger, cell);
  const title = `${file}:${line}: ${counted(figures, 'figure')} compared with ${dir}`;
  return { file, line, dir, figures, ...judged(title, findings, paint) };
}

function judged(title: string, findings: Finding[], paint: Paint): Report {
  const result = findings.length > 0 ? 'fail' : 'pass';
  return { result, findings, text: [markedLine(result, title, paint), ...findingLines(findings)].join('\n') };
}

function dataOf({ text: _text, ledger, ...data }: Report & { ledger?: Ledger }): object {
  return { ...data, cells: ledger?.cells.map(({ cell, n, missing }) => ({ cell, n, missing })) };
}
