// autoevals: `Scorer.__call__` in score.py of 0.4 for Python, and `scorer({ output, expected })` of 0.0.132 for JavaScript.
import {
  type ArgumentSource,
  type Binding,
  type Columns,
  goldOf,
  keywordArguments,
  promptAs,
} from '../python/binding.js';
import { byPosition, type Convention, ROW, record, TEXT } from './types.js';

export const autoevals: Convention = {
  name: 'autoevals',
  bindingsOf({ signature, name, source, columns, overrides }) {
    if (signature ? signature.library !== 'autoevals' : !/["']autoevals["']/.test(source) || !takesOne(name, source))
      return [];
    const call = (output: ArgumentSource, expected: ArgumentSource): Binding => {
      const fields = fieldsOf(columns, output, expected);
      if (!signature) return byPosition({ args: record(fields) });
      return { style: 'single', arguments: keywordArguments(signature, columns, overrides, fields) };
    };
    // A scorer gets whatever the task returned, which for some is a number, a list or an object.
    const calls = [call(TEXT, goldOf(columns)), call({ from: 'parsed' }, { from: 'value' })];
    return /numeric/i.test(name) ? calls.reverse() : calls;
  },
};

function fieldsOf(columns: Columns, output: ArgumentSource, expected: ArgumentSource): Record<string, ArgumentSource> {
  const input = promptAs(TEXT, columns);
  return { output, expected, ...(input && { input }), metadata: ROW };
}

/** A function of the user's own that wraps a scorer, and takes a completion and a context, is called as any other. */
function takesOne(name: string, source: string): boolean {
  const declared = name ? name.replace(/\W/g, '.') : 'default';
  return !new RegExp(String.raw`\b${declared}\b[\s\w=]{0,60}\(\s*\w[^(){}]{0,200},`).test(source);
}
