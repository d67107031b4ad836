import { expect, test, vi } from 'vitest';
import { scratch } from '../../test/cli.js';
import { openSandbox } from './sandbox.js';

vi.stubEnv('PATH', scratch());

test('where no sandbox starts, the default says why, and one that was named is an error', async () => {
  expect(await openSandbox()).toMatchObject({
    kind: 'none',
    whyNone: expect.stringMatching(/^Bubblewrap .* container/),
  });
  await expect(openSandbox({ kind: 'bwrap' })).rejects.toMatchObject({ code: 'environment' });
  expect((await openSandbox({ kind: 'none' })).whyNone).toBeUndefined();
});

test('a misspelt kind is refused', async () => {
  await expect(openSandbox({ kind: 'bwarp' })).rejects.toThrow('"bwrap"');
});
