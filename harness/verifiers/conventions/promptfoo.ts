// promptfoo: `handleJavascript` and `handlePython` in src/assertions/.
import { isObject, tryParse } from '../../base/json.js';
import { type ArgumentSource, type Binding, type Columns, constant, promptAs } from '../python/binding.js';
import type { VerifierResult } from '../types.js';
import { byPosition, type Convention, ROW, record, TEXT } from './types.js';

const READS_VARS = /\.vars\b|[[(]["']vars["']|[{,]\s*vars\s*[,:}]/;

export const promptfoo: Convention = {
  name: 'promptfoo',
  bindingsOf({ signature, name, source, columns, overrides, passAt }) {
    const fits = !signature || (signature.parameters.length === 2 && signature.parameters[1]?.name === 'context');
    const isAssertion = name === 'get_assert' || (fits && READS_VARS.test(source));
    return isAssertion && Object.keys(overrides).length === 0 ? [assertionCall(columns, passAt)] : [];
  },
  note: ({ threshold }) =>
    threshold === undefined
      ? ', where "pass" decides and a number above 0 passes; give a threshold with --pass-at'
      : '',
  /** An assertion in Python may also return its result as text, and spell `pass` so that it is no keyword. */
  read(returned) {
    const value = typeof returned === 'string' ? (tryParse(returned.toLowerCase()) ?? returned) : returned;
    return isObject(value) && 'pass_' in value ? { ...value, pass: value.pass_ ?? null } : value;
  },
};

export function assertionCall(columns: Columns, threshold?: number): Binding {
  const vars: ArgumentSource = isObject(columns.sample.vars) ? { from: 'column', path: ['vars'] } : ROW;
  const context = record({
    vars,
    prompt: promptAs(TEXT, columns) ?? constant(''),
    test: record({ vars }),
    providerResponse: record({ output: TEXT }),
  });
  return { ...byPosition({ output: TEXT, context }), convention: promptfoo.name, threshold };
}

/** Whether promptfoo passes an output that got this score. */
export function passes({ score = 0, passed }: VerifierResult, { threshold }: Binding): boolean {
  return threshold === undefined ? (passed ?? score > 0) : passed !== false && score >= threshold;
}
