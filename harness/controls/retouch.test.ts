import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../base/package.js';
import { createRandom } from '../base/random.js';
import { artifactOf } from '../spec/bytes.js';
import { loadSpec } from '../spec/load.js';
import { drawControls } from './draw.js';
import { retouch } from './retouch.js';
import { draft } from './testing/specs.js';

const notice = await loadSpec(join(packageRoot, 'cells/matrix/spec.yaml'));

test.each([draft, notice])(
  'a retouched control is another input with the same verdict, and its base stays good (%#)',
  (spec) => {
    const broken = (bytes, context) => spec.violations(artifactOf(spec, bytes), context).map(({ clause }) => clause);
    const random = createRandom(1, 'retouch');
    const { controls } = drawControls(spec, { seed: 1, kinds: ['clause', 'known-good', 'probe'], depth: 'gate' });
    const pairs = controls.map((control) => [control, retouch(spec, control, random)]).filter(([, other]) => other);
    expect(pairs.length).toBeGreaterThan(controls.length * 0.7);
    for (const [control, { bytes, base, context, expect: verdict }] of pairs) {
      expect([bytes === control.bytes, base === control.base]).toEqual([false, false]);
      expect([verdict, broken(bytes, context), broken(base, context)]).toEqual([control.expect, control.breaks, []]);
    }
  },
);
