import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustfail, scratch } from '../../test/cli.js';
import { deriveLedger } from '../derive.js';
import { writeLedger } from '../ledger-file.js';
import { verifyLedger } from '../verify/verify.js';

/** The folder of a real `mustfail run`. */
export async function record(...args) {
  const dir = join(scratch(), 'evidence');
  const { code, stderr } = await mustfail(['run', ...args, '--out', dir]);
  if (![0, 1, 3].includes(code)) throw new Error(stderr);
  return dir;
}

export function copyOf(dir) {
  const copy = join(scratch(), 'copy');
  cpSync(dir, copy, { recursive: true });
  return copy;
}

export function editText(file, change) {
  const before = readFileSync(file, 'utf8');
  const after = change(before);
  if (after === before) throw new Error(`The edit left ${file} as it was.`);
  writeFileSync(file, after);
}

export function editJson(file, change) {
  editText(file, (text) => {
    const value = JSON.parse(text);
    change(value);
    return `${JSON.stringify(value, null, 2)}\n`;
  });
}

export const traceFile = (dir, run) => join(dir, 'runs', `${run}.jsonl`);

export const linesOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export const textOf = (lines) => `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`;

/** `change` gets the last line of each type by name, and all of them as `lines`. */
export function editTrace(dir, run, change) {
  editText(traceFile(dir, run), (text) => {
    const lines = linesOf(text);
    change({ lines, ...Object.fromEntries(lines.map((line) => [line.type, line])) });
    return textOf(lines);
  });
}

/** What a careful editor does last: makes the ledger and its digests fit the edited traces. */
export async function reseal(dir) {
  const ledger = await deriveLedger(dir);
  writeLedger(dir, ledger);
  return ledger;
}

/** A line for each finding, as `cell/run: message`. */
export async function findingsOf(dir, options) {
  const { findings } = await verifyLedger(dir, options);
  return findings.map(({ cell, run, message }) => `${[cell, run].filter(Boolean).join('/')}: ${message}`).join('\n');
}
