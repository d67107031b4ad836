import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../test/cli.js';
import { readAudit } from '../audit/derive.js';

test('an audit of 0.2.0 still covers the shapes of gold that it covered, though they now have more traits', async () => {
  const { report } = await readAudit(join(root, 'test/formats/coarse-shapes'));
  expect(report.dataset.shapes).toEqual({ all: 1, audited: 1 });
  expect(report.notes.map(({ id }) => id)).not.toContain('shapes-left');
});
