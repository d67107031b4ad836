import { callerEnvironment } from '../../../recorder/recorder.js';
import type { Channel, Model } from '../../../recorder/types.js';
import { MustfailError } from '../../base/error.js';
import { unknownName } from '../../base/nearest.js';
import { readTextFile } from '../../base/text-file.js';
import { namesIn } from '../../spec/text/template.js';
import type { Spec } from '../../spec/types.js';
import { commandVerifier } from '../../verifiers/command.js';
import { httpVerifier } from '../../verifiers/http.js';
import { judgeVerifier } from '../../verifiers/judge.js';
import { moduleVerifier } from '../../verifiers/module.js';
import type { ModuleVerifier, Verifier } from '../../verifiers/types.js';
import { parseVerdictMode } from '../../verifiers/verdict-mode.js';
import type { AuditFlags } from './flags.js';

export type NamedVerifier = Verifier & Partial<Pick<ModuleVerifier, 'ready' | 'close'>>;

/** A verifier's way to its model. */
export interface Route {
  channel: Channel;
  model: Model;
}

/** Makes the verifier that the flags name, once for each lane. */
export function verifierMaker(flags: AuditFlags, spec: Spec): (route?: Route) => NamedVerifier {
  const { verifier, command, url, judge } = flags;
  if (judge !== undefined) {
    const rubric = readRubric(judge, spec);
    return (route) => judgeVerifier({ rubric, model: (route as Route).model });
  }
  const verdict = flags.verdict === undefined ? undefined : parseVerdictMode(flags.verdict);
  if (url !== undefined) return () => httpVerifier(url, { verdict, headers: headersOf(flags.header) });
  return (route) => {
    const options = { verdict, env: route && callerEnvironment(route.channel) };
    return command === undefined ? moduleVerifier(verifier as string, options) : commandVerifier(command, options);
  };
}

function readRubric(file: string, spec: Spec): string {
  const rubric = readTextFile(file);
  if (!namesIn(rubric).includes('artifact')) {
    throw new MustfailError(
      'input',
      `${file}: The rubric has no {{artifact}}, so the judge would never see it. Add one.`,
    );
  }
  const known = ['artifact', ...new Set(spec.data.examples.flatMap(({ context }) => Object.keys(context)))];
  for (const [index, line] of rubric.split('\n').entries()) {
    const unknown = namesIn(line).find((name) => !known.includes(name));
    if (unknown) throw new MustfailError('input', `${file}:${index + 1}: ${unknownName('name', unknown, known)}`);
  }
  return rubric;
}

function headersOf(lines: string[] = []): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([\w-]+):([\x20-\x7e]*)$/.exec(line) ?? [];
      if (value === undefined) throw new MustfailError('usage', "--header takes 'name: value', in ASCII, on one line.");
      return [name, value.trim()];
    }),
  );
}
