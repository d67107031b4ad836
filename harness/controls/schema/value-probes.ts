import type { Json } from '../../base/json.js';
import type { Assertion } from '../../spec/schema/assertions.js';
import { identityOf } from '../../spec/schema/values.js';
import { raisedDigits, spoiltRuns } from '../edits/runs.js';
import type { Label } from '../labels.js';
import type { SchemaCandidate } from './candidate.js';
import type { Judge } from './judge.js';
import type { Site } from './site.js';

const NUMERIC_FORMATS = ['date', 'time', 'date-time', 'ipv4'];
/** The last, because a copy of an `enum` that has fallen behind lacks the newest values. */
const LAST_ALLOWED = 4;

/** Values that tell a keyword from a near copy of it: a looser pattern, a date by its shape, a shorter `enum`. */
export function* valueProbes(site: Site, judge: Judge): Generator<SchemaCandidate> {
  const { node, value, base } = site;
  for (const assertion of node.assertions) {
    const { pointer } = assertion;
    for (const [label, bad] of typeof value === 'string' ? missesOf(assertion, value) : []) {
      const document = site.put(bad);
      if (judge.proofFor(pointer).isolates(document))
        yield { pointer, value: document, base, expect: 'fail', kind: 'probe', label };
    }
    for (const good of allowedBy(assertion)) {
      const document = site.put(good);
      if (identityOf(good) === identityOf(value ?? {}) || !judge.accepts(document)) continue;
      const label = 'other-allowed';
      yield { pointer, value: document, base, expect: 'pass', kind: 'probe', label, leeway: 'synthesised' };
    }
  }
}

export function hasValueProbes({ node }: Site): boolean {
  return node.assertions.some((assertion) => missesOf(assertion, '').length + allowedBy(assertion).length > 0);
}

function missesOf({ keyword, argument, holds }: Assertion, text: string): [Label, string][] {
  if (keyword === 'pattern') {
    const inRuns = [...spoiltRuns(text), ...raisedDigits(text, holds)];
    return [...inRuns, ['extra-line', `${text}\n!`], ['run-resized', stretched(text)]];
  }
  const numeric = keyword === 'format' && NUMERIC_FORMATS.includes(String(argument));
  return numeric
    ? [['out-of-range', text.replace(/\d+/g, (run) => '9'.repeat(argument === 'ipv4' ? 3 : run.length))]]
    : [];
}

/** The text with its last character repeated past the most that a count such as `{1,63}` is likely to allow. */
function stretched(text: string): string {
  return text + ([...text].at(-1) ?? '').repeat(300);
}

function allowedBy({ keyword, argument }: Assertion): Json[] {
  if (!Array.isArray(argument) || argument.length < 2) return [];
  if (keyword === 'enum') return argument.slice(-LAST_ALLOWED);
  return keyword === 'type' && argument.includes('null') ? [null] : [];
}
