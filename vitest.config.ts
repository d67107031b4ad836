import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** Suites named `*.<need>.test.ts` need more than Node. `.ci/run` installs what they need and runs them. */
const needs = ['python', 'browser', 'redis', 'slow'];
const exclude = ['**/node_modules/**', 'dist/**', 'mustfail-out/**', '.stryker-tmp/**'];
const extended = needs.map((need) => `**/*.${need}.test.ts`);

export default defineConfig({
  resolve: { alias: { mustfail: fileURLToPath(new URL('./harness/index.ts', import.meta.url)) } },
  test: {
    globalSetup: './test/build.ts',
    include: process.env.MUSTFAIL_SUITES === 'extended' ? extended : ['**/*.test.ts'],
    exclude: process.env.MUSTFAIL_SUITES ? exclude : [...exclude, ...extended],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many quick tests wait for a timer or a process, so a third worker still helps on two cores.
    maxWorkers: process.env.MUSTFAIL_SUITES ? 2 : 3,
    expect: { requireAssertions: true },
  },
});
