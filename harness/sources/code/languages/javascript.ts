import { builtFile } from '../../../base/package.js';
import type { Sandbox } from '../../../sandbox/types.js';
import { literalOf } from '../values.js';
import { type Host, openHost } from './host.js';
import { changesOf } from './javascript/changes.js';
import { constantsIn, functionsIn, meteredScript, treeOf, valueOfLiteral } from './javascript/reading.js';
import type { Toolchain } from './language.js';

export const JAVASCRIPT_HOST: string = builtFile('harness/sources/code/languages/javascript/host.js');

export function openJavaScriptHost(node: string, sandbox: Sandbox): Host {
  return openHost('JavaScript', [node, '--max-old-space-size=768', JAVASCRIPT_HOST], {}, sandbox);
}

export function javaScriptToolchain({ ask }: Host): Toolchain {
  return {
    language: 'javascript',
    async read(source) {
      const tree = treeOf(source);
      if (typeof tree === 'string') return { unread: tree };
      return { functions: functionsIn(tree, source), changes: changesOf(tree, source), constants: constantsIn(tree) };
    },
    literals: async (texts) => texts.map(valueOfLiteral),
    trace: (program, entry, tests) =>
      ask('trace', { program: meteredScript(program, entry), entry, tests: tests.map((test) => meteredScript(test)) }),
    run: (runs) => ask('run', { ...runs, programs: runs.programs.map((program) => meteredScript(program)) }),
    contract(name, parameters, text) {
      const isExpression = !/\b(assert|throw|return)\b/.test(text);
      const body = isExpression ? `return Boolean(${text.trim().replace(/;$/, '')}\n);` : text;
      return `function ${name}(${parameters.join(', ')}) {\n${body}\n}\n`;
    },
    assertion(call, expected, inAnyOrder) {
      const literal = literalOf(expected, 'javascript');
      if (expected.type === 'float') return `assert.ok(Math.abs(${call} - ${literal}) < 1e-6);`;
      const sorted = inAnyOrder && expected.type === 'list' ? '.sort()' : '';
      return `assert.deepStrictEqual(${call}${sorted}, ${literal}${sorted});`;
    },
  };
}
