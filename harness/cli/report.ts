import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, join, relative, resolve } from 'node:path';
import { MustfailError } from '../base/error.js';
import { writeWhole } from '../base/write-file.js';
import { EVIDENCE_NAMES, OUT } from '../evidence/folder.js';
import { newestFolder } from '../report/kinds.js';
import { FORMATS, type Format, renderReport, reporterOf } from '../report/report.js';
import { note, print, useColour } from './output.js';

interface ReportFlags {
  format?: Format;
  out?: string;
  warnings?: boolean;
}

/** Exits 0 whatever the report says: the command that made the evidence has given its verdict already. */
export async function report(named: string | undefined, flags: ReportFlags): Promise<void> {
  const dir = named ?? newestFolder('report');
  const reporter = await reporterOf(dir);
  if (named === undefined) note(`Evidence: ${dir}`);
  const format = flags.format ?? (flags.out === undefined ? undefined : formatOf(flags.out));
  if (format === undefined) return print(await reporter.terminal(dir, useColour(), flags.warnings));

  const unreadable = format === 'html' && process.stdout.isTTY;
  const out = flags.out ?? (unreadable ? join(OUT, `${basename(resolve(dir))}.html`) : undefined);
  if (out === undefined) return print(await renderReport(dir, format));
  checkOut(out, dir);
  const text = await renderReport(dir, format);
  if (!mayReplace(out, text)) {
    throw new MustfailError('usage', `${out} exists, and is not such a report. Give --out another name, or remove it.`);
  }
  writeWhole(out, text);
  note(`Report: ${out}`);
}

/** How a page, a suite of tests, a summary and a SARIF log begin. A table is known by its header. */
const OPENINGS = [
  /· mustfail<\/title>/,
  /^<\?xml .*\n<testsuites name="mustfail\./,
  /^## .*\n\n\*\*.{1,40}\.\*\* /,
  /"driver": \{\s+"name": "mustfail"/,
];
const OPENING_BYTES = 4096;

/** Evidence holds no paths, so the cases or the rubric that it was made from are told apart by not being a report. */
function mayReplace(file: string, report: string): boolean {
  if (!existsSync(file)) return true;
  const [descriptor, bytes] = [openSync(file, 'r'), Buffer.alloc(OPENING_BYTES)];
  const opening = bytes.toString('utf8', 0, readSync(descriptor, bytes));
  closeSync(descriptor);
  const isAlike = opening.split('\n')[0] === report.split('\n', 1)[0] && !/^[<{]/.test(opening);
  return opening.trim() === '' || isAlike || OPENINGS.some((form) => form.test(opening));
}

function formatOf(out: string): Format {
  const names = Object.keys(FORMATS) as Format[];
  const format = names.find((name) => FORMATS[name].endings.includes(extname(out).toLowerCase()));
  if (format) return format;
  throw new MustfailError(
    'usage',
    `The name "${out}" does not tell its format. Add --format with one of ${names.join(', ')}.`,
  );
}

function checkOut(out: string, dir: string): void {
  const exists = existsSync(out);
  if (out === '' || /[\\/]$/.test(out) || (exists && !statSync(out).isFile())) {
    throw new MustfailError(
      'usage',
      `"${out}" is not a file. Give --out a file's name, or leave it out to print the report.`,
    );
  }
  const place = exists ? relative(realpathSync(dir), realpathSync(out)) : relative(dir, out);
  if (EVIDENCE_NAMES.includes(place.toLowerCase().split(/[\\/]/)[0] ?? '')) {
    throw new MustfailError(
      'usage',
      `${out} is part of the evidence. Give --out another name, such as report${extname(out)}.`,
    );
  }
}
