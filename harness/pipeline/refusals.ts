// Why a hook cannot be placed, in words.
import { basename, relative } from 'node:path';
import { MustfailError } from '../base/error.js';
import { unknownName } from '../base/nearest.js';
import { listed } from '../base/printable.js';
import type { FileHook } from './hooks.js';
import type { Hook, Problem } from './protocol.js';

export function hookError(hook: FileHook, problem: Problem): MustfailError {
  return new MustfailError('input', `${hook.place}: ${sentenceOf(hook, problem)}`);
}

export function escapeError(
  { place, language }: Pick<FileHook, 'place' | 'language'>,
  what: string,
  culprit: string,
): MustfailError {
  const variable = language === 'python' ? 'PYTHONPATH' : 'NODE_OPTIONS';
  const mend = culprit.startsWith(variable)
    ? `Keep what ${variable} holds, as in ${variable}="$${variable}${language === 'python' ? ':src' : ' --flag'}".`
    : `Start it without that, so that it reads ${variable}.`;
  const problem = `"${culprit}" in ${what} would run it without mustfail's hooks, and with no sandbox it would really send`;
  return new MustfailError('input', `${place}: ${problem}. ${mend}`);
}

export function unservedError(call: string): MustfailError {
  const mend = 'Give that client the address of its server in code, and list the call under "outbound".';
  return new MustfailError(
    'input',
    `The verifier calls ${call} at its model's address, which mustfail does not serve. ${mend}`,
  );
}

export function mailerError(mailer: string): MustfailError {
  const mend = 'Name the function that starts it as a sink, as in { at: agent.py#send }.';
  return new MustfailError('input', `The program starts ${mailer}, which would really send a wrong draft. ${mend}`);
}

export function selfCheckError({ place, name }: FileHook, does: string): MustfailError {
  const mend =
    'Name what it sends through instead: the call, as in { http: "POST */mail", artifact: json.body } or { smtp: "*" }, or an inner function.';
  const problem = `The sink ${name} ${does}, so a draft that reaches it has not yet been sent`;
  return new MustfailError('input', `${place}: ${problem}. ${mend}`);
}

function sentenceOf({ role, name, file }: Hook, problem: Problem): string {
  const within = basename(file);
  switch (problem.problem) {
    case 'name':
      return `The ${role} is not in ${within}. ${unknownName('function', name, problem.known)}`;
    case 'parameter':
      return typeof problem.name === 'string'
        ? `The ${role} ${name} takes no such argument. ${unknownName('parameter', problem.name, problem.known)}`
        : `The ${role} ${name} has no parameter at position ${problem.name}. Positions count from 0, and it has ${listed(problem.known, 20) || 'none'}.`;
    case 'several':
      return `The ${role} ${name} takes ${listed(problem.known, 20)}. Say which is the artifact, as in "artifact: ${problem.known.at(-1)}".`;
    case 'abstract':
      return `The ${role} ${name} has no body, so the work is done by a subclass. Name that class's method.`;
    case 'override':
      return `The program uses ${problem.by}'s own version of ${name}, which has no hook and would really send. Name ${problem.by}.${name.split('.').at(-1)} as the sink, or a function that every version sends through.`;
    case 'alias':
      return `${within}:${problem.line} gives the name ${name} to a value that is made elsewhere, which could be called without its hook. Name the function where its body is written.`;
    case 'generator':
      return `The ${role} ${name} is a generator, which cannot be hooked. Name a function that takes or returns the whole artifact.`;
    case 'loaded':
      return `Python loads ${within} before any hook can be placed. Name a function of your own that calls it.`;
    case 'copy':
      return `The program loads ${name} from ${relative('.', problem.file)} without its hook, so it would really send. Name the file that the command runs, or run the file that is named.`;
    case 'error':
      return `A cell makes ${name} raise ${problem.error}, which is no exception that ${within} or Python knows. Give it with its module, as in requests.HTTPError.`;
    case 'immutable':
      return `The artifact of ${name} could not be replaced (${problem.error}). Name a part of it that is plain text or data.`;
  }
}
