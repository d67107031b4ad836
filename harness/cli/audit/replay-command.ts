import { type AuditFlags, flagOf } from './flags.js';

/** The command line that runs one control of this audit again. The values of headers are left for the user to fill in. */
export function replayCommand(flags: AuditFlags, control: string): string {
  const { out: _out, json: _json, maxCalls: _calls, concurrency: _lanes, header = [], seed = 1, ...kept } = flags;
  const words = Object.entries({ ...kept, seed, control }).flatMap(([name, value]) => [
    flagOf(name),
    ...[value].flat().map((word) => quoted(String(word))),
  ]);
  const headers = header.flatMap((text) => ['--header', quoted(`${text.split(':')[0]}: ...`)]);
  const program = process.env.npm_command === 'exec' ? 'npx mustfail' : 'mustfail';
  return [program, 'audit', ...words, ...headers].join(' ');
}

function quoted(word: string): string {
  return /^[\w./:=,@%+-][\w./:=,@%+#-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
