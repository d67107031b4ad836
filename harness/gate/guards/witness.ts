import { jsonText } from '../../base/exact-json.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import { describeControl } from './controls.js';
import type { Guard } from './types.js';

export const witness: Guard = {
  blamesVerifier: true,
  atVerification({ spec, calls }) {
    for (const { control, bytes, result } of calls) {
      if (result.verdict === 'error') continue;
      const subject = control ? describeControl(control) : 'the artifact';
      for (const { clause, span } of result.violations ?? []) {
        if (result.verdict === 'pass') return `The verifier passed ${subject}, yet cites a violation of "${clause}".`;
        if (span !== undefined && !isThere(span, spec, bytes)) {
          return `For "${clause}" the verifier cites a span that is not in ${subject}.`;
        }
      }
    }
    return null;
  },
};

/** A verifier of JSON sees it parsed, so it may cite a string without its escapes, or a part without its spacing. */
export function isThere(span: string, spec: Spec, bytes: string): boolean {
  if (bytes.includes(span)) return true;
  if (spec.data.artifact === 'text') return false;
  const compact = jsonText(artifactOf(spec, bytes));
  return compact.includes(span) || compact.includes(jsonText(span).slice(1, -1));
}
