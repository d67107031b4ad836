// lm-eval 0.4: `task.process_results(doc, [text])` in evaluator.py.
import { isObject } from '../../base/json.js';
import { type ArgumentSource, type Binding, keywordArguments } from '../python/binding.js';
import { type Convention, ROW, TEXT } from './types.js';

const USUAL_METRICS = ['exact_match', 'acc', 'em'];

export const lmEval: Convention = {
  name: 'lm-eval',
  bindingsOf({ signature, columns, overrides }) {
    const [doc = '', results = ''] = signature?.parameters.map(({ name }) => name) ?? [];
    const isNamedSo = /^docs?$/.test(doc) && /^(?:results|resps)$/.test(results);
    if (!signature || results === '' || !(isNamedSo || /process_results/.test(signature.name))) return [];
    const call = (given: ArgumentSource): Binding => ({
      style: 'single',
      arguments: keywordArguments(signature, columns, overrides, { [doc]: ROW, [results]: given }),
    });
    return [call({ from: 'list', of: TEXT }), { ...call(TEXT), departure: 'text' }];
  },
  /** It returns its metrics by name. */
  read(metrics) {
    if (!isObject(metrics)) return metrics;
    const all = [...USUAL_METRICS.map((name) => metrics[name]), ...Object.values(metrics)];
    return all.find((value) => typeof value === 'number' || typeof value === 'boolean') ?? metrics;
  },
};
