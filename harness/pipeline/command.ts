// Reads a command line for anything that would start the program, or a child of it, without the hooks.

import { closeSync, openSync, readSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import shellWords from 'shell-quote/parse.js';
import { isFile } from '../base/is-file.js';
import type { Hook, Language } from './protocol.js';

const SCRIPT_BYTES = 64 * 1024;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
/** These start another command with our environment. */
const LEADS = /^(exec|env|export|time|nice|nohup|command|then|do|else|if|!|\{|@.*)$/;
/** These start one in an environment of their own. */
const STRANGERS = /^(sudo|su|doas|ssh|docker|docker-compose|podman|kubectl|tox|systemd-run|nix-shell)$/;
const MAILERS = /^(sendmail|postdrop|mail|mailx|s-nail|(neo)?mutt|exim4?)$/;

const LANGUAGES: Record<Language, { variable: string; runs: RegExp }> = {
  python: { variable: 'PYTHONPATH', runs: /^(python|pypy)[\d.]*$/ },
  node: { variable: 'NODE_OPTIONS', runs: /^(node|tsx|npx|npm|bun|bunx|deno)$/ },
};

/** A leading `PYTHONPATH=src` adds to the variable that loads the hooks, where it would have replaced it. */
export function keepingHooks(line: string): string {
  const leading = /^\s*(\w+=(?:[^\s'"]|'[^']*'|"[^"]*")*\s+)+/.exec(line)?.[0] ?? '';
  const kept = leading.replace(/\bPYTHONPATH=/, '$&"$PYTHONPATH":').replace(/\bNODE_OPTIONS=/, '$&"$NODE_OPTIONS "');
  return kept + line.slice(leading.length);
}

/**
 * The part of a command that drops the sink's hook, if any. Scripts that it names are read too. A `child` of the
 * program may be one of its other tools, so it counts only if it could run the sink's file.
 */
export function escapeIn(
  line: string,
  cwd: string,
  sink: Pick<Hook, 'language' | 'file'>,
  child = false,
): string | undefined {
  const commands = commandsIn(line, cwd, new Set());
  const { runs } = LANGUAGES[sink.language];
  const words = commands.flat();
  const namesSink = words.some((word) => word.includes(parse(sink.file).name));
  const runsFile = commands.some((each) => each.some((word) => runs.test(parse(word).base)) && !each.includes('-c'));
  if (child && !namesSink && !runsFile) return undefined;
  return commands.map((command) => escapeOf(command, sink.language)).find(Boolean);
}

/** The program in a command that hands mail to this machine's own server, which needs no socket to do so. */
export function mailerIn(line: string, cwd: string): string | undefined {
  return commandsIn(line, cwd, new Set())
    .map((words) => parse(programOf(words) ?? '').base)
    .find((name) => MAILERS.test(name));
}

function programOf(words: string[]): string | undefined {
  return words.find((word) => !LEADS.test(word) && !ASSIGNMENT.test(word) && !word.startsWith('-'));
}

/** The files that a command names, such as its main script. */
export function filesIn(line: string, cwd: string): string[] {
  return commandsIn(line, cwd, new Set())
    .flat()
    .map((word) => resolve(cwd, word))
    .filter(isFile);
}

function escapeOf(words: string[], language: Language): string | undefined {
  const { variable, runs } = LANGUAGES[language];
  const program = programOf(words);
  if (STRANGERS.test(parse(program ?? '').base)) return program;
  for (const [at, word] of words.entries()) {
    const [name, rest] = [parse(word).base, words.slice(at + 1)];
    const flags = rest.slice(
      0,
      Math.max(
        0,
        [...rest, ''].findIndex((next, index) => !isFlag(next, rest[index - 1])),
      ),
    );
    const [, assigned, value = ''] = ASSIGNMENT.exec(word) ?? [];
    if (assigned === variable && !value.includes(`$${variable}`)) return `${variable}=`;
    if ((word === 'unset' || word === '-u') && rest.includes(variable)) return `${word} ${variable}`;
    const clears = name === 'env' && flags.find((flag) => /^(-|-i|--ignore-environment)$/.test(flag));
    const isolates =
      language === 'python' && runs.test(name) && flags.find((flag) => /^-[a-bd-ln-zA-V]*[IES]/.test(flag));
    if (clears || isolates) return `${name} ${clears || isolates}`;
    if (language === 'node' && /^(bun|bunx|deno)$/.test(name)) return name;
  }
  return undefined;
}

function isFlag(word: string, previous: string | undefined): boolean {
  return previous !== '-c' && previous !== '-m' && (word.startsWith('-') || /^-[WX]$/.test(previous ?? ''));
}

/** Each simple command as its words, with those of `sh -c` and of the scripts that it names. */
function commandsIn(line: string, cwd: string, read: Set<string>): string[][] {
  const commands: string[][] = [[]];
  // The library takes a line break for a space and a backquote for a letter, and refuses a `${` that is not closed.
  const plain = line.replaceAll('\\\n', ' ').replace(/[\n`]/g, '\n;').replaceAll('${', '$$');
  for (const word of shellWords(plain, (name) => `$${name}`, { escape: process.platform === 'win32' ? '^' : '\\' })) {
    if (typeof word === 'string') commands.at(-1)?.push(word);
    else if ('pattern' in word) commands.at(-1)?.push(word.pattern);
    else commands.push([]);
  }
  const inner = commands.flatMap((words) =>
    words.flatMap((word, at) => {
      const isLine =
        /^-\w*c$/.test(words[at - 1] ?? '') && words.slice(0, at).some((each) => /\b(ba|z|da)?sh$/.test(each));
      return isLine ? [word] : scriptOf(resolve(cwd, word === 'make' ? 'Makefile' : word), read);
    }),
  );
  return [...commands, ...inner.flatMap((each) => commandsIn(each, cwd, read))];
}

/** All of a shell script, and the `#!` line of any other. */
function scriptOf(file: string, read: Set<string>): string[] {
  if (read.has(file) || !isFile(file)) return [];
  read.add(file);
  const [buffer, descriptor] = [Buffer.alloc(SCRIPT_BYTES), openSync(file, 'r')];
  const text = buffer.toString('utf8', 0, readSync(descriptor, buffer));
  closeSync(descriptor);
  const interpreter = /^#!(.*)/.exec(text)?.[1] ?? '';
  const isShell = /\b(ba|z|da)?sh\b/.test(interpreter) || /(\.sh|Makefile|\.env(\.\w+)?|activate)$/.test(file);
  return [isShell ? text : interpreter];
}
