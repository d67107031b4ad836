// Without a container engine, a Dockerfile that only copies files is carried out by a script, on this machine's Python.

import { existsSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { isFile } from '../../base/is-file.js';
import { tryParse } from '../../base/json.js';
import { excerpt } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { readTextFile } from '../../base/text-file.js';

export interface Recipe {
  /** The image that it starts from. */
  from: string;
  /** Lines of shell that build it, given the folder of the Dockerfile in `$context`. */
  build: string[];
  /** Lines of shell that set its variables and its working folder. */
  prelude: string[];
  /** Where it copies files to. */
  targets: string[];
  /** The Python packages that it installs, each with the version that it pins. */
  packages: { name: string; version?: string }[];
  /** It changes users, which a stand-in does not. */
  hasUsers: boolean;
  /** The first instruction that only a container can carry out. */
  beyond?: string;
}

const PIP_INSTALL = /(?:\bpython[\d.]* -m |\buv )?\bpip3? install\b([^&;|\n]*)/g;
const INSTALLS =
  /(?:^|[\s&;|(])(?:apt|apt-get|apk|yum|dnf|conda|mamba|npm|yarn|cargo|gem|curl|wget|git clone|uv sync|useradd|adduser)\s/;
const TAKES_A_VALUE =
  /^(-[ictf]|--(index-url|extra-index-url|constraint|find-links|target|python|timeout|retries|trusted-host))$/;
const MEANS_NOTHING_HERE = ['LABEL', 'MAINTAINER', 'EXPOSE', 'CMD', 'VOLUME', 'HEALTHCHECK', 'STOPSIGNAL', 'SHELL'];

/** As `COPY`, but with the target first. A folder gives what it holds. */
const COPY = `copy() {
  to=$1; shift
  for from; do
    if [ -d "$from" ]; then mkdir -p "$to" && cp -Rp "$from/." "$to"
    else case $to in */) mkdir -p "$to";; *) mkdir -p "$(dirname "$to")";; esac && cp -p "$from" "$to"
    fi || return
  done
}`;

export function readRecipe(context: string): Recipe {
  const recipe: Recipe = { from: '', build: [COPY], prelude: ['cd /'], targets: [], packages: [], hasUsers: false };
  const file = join(context, 'Dockerfile');
  let workdir = '/';
  recipe.build.push('cd /; mkdir -p home mnt opt root run srv var/log var/tmp');
  for (const { keyword, rest } of isFile(file) ? instructionsOf(readTextFile(file)) : []) {
    const shown = excerpt(`${keyword} ${rest}`.replace(/\s+/g, ' '), 120);
    const add = (line: string): number =>
      recipe.build.push(`{ ${line}\n} || { echo ${shellWord(`${shown} failed`)}; exit; }`);
    const keep = (line: string): unknown => [add(line), recipe.prelude.push(line)];
    const flags = /^(?:--\S+\s+)*/.exec(rest)?.[0] ?? '';
    const body = rest.slice(flags.length);
    const listed = tryParse(body);
    const words = Array.isArray(listed) ? listed.map(String) : body.split(/\s+/);

    if (keyword === 'FROM' && recipe.from === '') recipe.from = words[0] ?? '';
    else if (keyword === 'USER') recipe.hasUsers = true;
    else if (keyword === 'ARG') keep(body.includes('=') ? `export ${body}` : ':');
    else if (keyword === 'ENV')
      keep(`export ${/^\w+=/.test(body) ? body : body.replace(/^(\w+)\s+"?(.*?)"?$/s, '$1="$2"')}`);
    else if (keyword === 'WORKDIR') {
      workdir = posix.resolve(workdir, body.replaceAll('"', ''));
      keep(`mkdir -p ${expanding(body)} && cd ${expanding(body)}`);
    } else if (
      (keyword === 'COPY' || keyword === 'ADD') &&
      !/--from|<<|:\/\//.test(rest) &&
      !(keyword === 'ADD' && /\.t(ar|gz)\b/.test(body))
    ) {
      const to = words.pop() ?? '';
      recipe.targets.push(posix.resolve(workdir, to));
      const sources = words.map((word) => `"$context"/${expanding(word).replace(/[*?]/g, '"$&"')}`);
      add(`copy ${expanding(to)} ${sources.join(' ')}`);
      if (flags.includes('--chmod')) add(`chmod -R +x ${expanding(to)}`);
    } else if (keyword === 'RUN' && !INSTALLS.test(body)) {
      const command = (Array.isArray(listed) ? words.map(shellWord).join(' ') : body).replace(
        PIP_INSTALL,
        (_, asked: string) => {
          recipe.packages.push(...packagesOf(asked, context));
          return 'true ';
        },
      );
      add(`sh -c ${shellWord(command.startsWith('<<') ? `sh -e ${command}` : command)}`);
    } else if (!MEANS_NOTHING_HERE.includes(keyword)) recipe.beyond ??= shown;
  }
  return recipe;
}

function instructionsOf(text: string): { keyword: string; rest: string }[] {
  const lines = text.split('\n');
  const instructions = [];
  const next = (): string | undefined => {
    while (/^\s*(#|$)/.test(lines[0] ?? 'end')) lines.shift();
    return lines.shift();
  };
  for (let line = next(); line !== undefined; line = next()) {
    while (/\\\s*$/.test(line)) line = line.replace(/\\\s*$/, '') + (next() ?? '');
    const end = /(?:^|\s)<<-?["']?([A-Za-z_]\w*)/.exec(line)?.[1];
    if (end) line = [line, ...lines.splice(0, lines.findIndex((each) => each.trim() === end) + 1)].join('\n');
    const [, keyword = '', rest = ''] = /^\s*(\S+)\s*(.*?)\s*$/s.exec(line) ?? [];
    instructions.push({ keyword: keyword.toUpperCase(), rest });
  }
  return instructions;
}

/** One word of shell in which only variables are expanded, as Docker expands them. */
function expanding(word: string): string {
  return `"${word.replaceAll('"', '').replace(/[`\\]|\$(?=\()/g, '\\$&')}"`;
}

function packagesOf(asked: string, context: string): Recipe['packages'] {
  const required = (text: string): Recipe['packages'] => {
    const [, name, version] = /^([a-z][\w.-]*)(?:\[[^\]]*\])?(?: ?== ?(\d[\w.]*\b)(?!\.\*))?/i.exec(text) ?? [];
    return name === undefined ? [] : [{ name, version }];
  };
  const words = asked.replace(/["']/g, '').trim().split(/\s+/);
  return words.flatMap((word, at) => {
    const before = words[at - 1] ?? '';
    if (/^(-r|--requirement)$/.test(before)) {
      const file = join(context, basename(word));
      const lines = isFile(file) ? readTextFile(file).split('\n') : [];
      return lines.flatMap(required);
    }
    return TAKES_A_VALUE.test(before) ? [] : required(word);
  });
}

/** Whether `.dockerignore` keeps a file out of the image. */
export function ignoredIn(context: string): (path: string) => boolean {
  const file = join(context, '.dockerignore');
  const ignored = new Set<string>();
  for (const line of existsSync(file) ? readTextFile(file).split('\n') : []) {
    const [, keeps, pattern] = /^\s*(!?)\/?([^#\s].*?)\/?\s*$/.exec(line) ?? [];
    for (const path of pattern ? globSync([pattern, `${pattern}/**`], { cwd: context, dot: true }) : []) {
      if (keeps) ignored.delete(path);
      else ignored.add(path);
    }
  }
  return (path) => ignored.has(path);
}
