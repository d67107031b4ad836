import { join } from 'node:path';
import { packageRoot } from '../../../base/package.js';
import type { Sandbox } from '../../../sandbox/types.js';
import { literalOf } from '../values.js';
import { type Host, openHost } from './host.js';
import type { Toolchain } from './language.js';

export const PYTHON_FOLDER: string = join(packageRoot, 'harness/sources/code/languages/python_host');

// The folder leaves the path again, so that a program cannot import our modules by mistake.
const START = 'import sys; sys.path[0] = sys.argv.pop(); from python_host.host import main; del sys.path[0]; main()';

export function openPythonHost(python: string, sandbox: Sandbox): Host {
  // A set must come out in one order on every run, and a library's threads would not survive a fork.
  const env = { PYTHONHASHSEED: '0', PYTHONUTF8: '1', OPENBLAS_NUM_THREADS: '1', OMP_NUM_THREADS: '1' };
  const command = [python, '-B', '-c', START, join(PYTHON_FOLDER, '..')];
  return openHost('Python', command, env, sandbox);
}

export function pythonToolchain({ ask }: Host): Toolchain {
  return {
    language: 'python',
    read: (source) => ask('read', { source }),
    literals: (texts) => ask('literals', { texts }),
    trace: (program, entry, tests) => ask('trace', { program, entry, tests }),
    run: (runs) => ask('run', { together: false, ...runs }),
    contract(name, parameters, text) {
      const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
      const [first = ''] = lines;
      const isExpression = lines.length === 1 && !/^\s*(assert|if|for|return)\b/.test(first);
      const body = isExpression
        ? [`return bool(${first.trim()}\n)`]
        : lines.map((line) => line.slice(first.search(/\S/)));
      const given = parameters.map((each) => (each.startsWith('*') ? each : `${each}=None`));
      return [`def ${name}(${given.join(', ')}):`, ...body.map((line) => `    ${line}`), ''].join('\n');
    },
    assertion(call, expected, inAnyOrder) {
      const literal = literalOf(expected, 'python');
      if (expected.type === 'float') return `assert abs(${call} - ${literal}) < 1e-6`;
      const isSequence = expected.type === 'list' || expected.type === 'tuple';
      return inAnyOrder && isSequence ? `assert sorted(${call}) == sorted(${literal})` : `assert ${call} == ${literal}`;
    },
  };
}
