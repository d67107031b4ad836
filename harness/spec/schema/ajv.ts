import { createRequire } from 'node:module';
import type { Ajv, Options } from 'ajv';
import { patternTest } from './assertions.js';
import type { Draft } from './drafts.js';

const require = createRequire(import.meta.url);

const MODULES: Record<Draft, string> = { '07': 'ajv', '2019-09': 'ajv/dist/2019.js', '2020-12': 'ajv/dist/2020.js' };
export const DRAFTS = Object.keys(MODULES) as Draft[];

/** Patterns that cannot hang. Ajv tells one from another by its `toString`. */
const regExp = Object.assign((source: string) => ({ test: patternTest(source, '#'), toString: () => `/${source}/` }), {
  code: 'patternTest',
});

/** Ajv is loaded here, on first need, so that a run with no schema does not pay for it. */
export function createAjv(draft: Draft, options: Options = {}): Ajv {
  const DraftAjv: typeof Ajv = require(MODULES[draft]).default;
  const ajv = new DraftAjv({ strict: false, logger: false, code: { optimize: false, regExp }, ...options });
  return require('ajv-formats').default(ajv);
}
