import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { warmPool } from './warm-pool.js';

export default defineConfig({
  plugins: [warmPool()],
  resolve: {
    alias: [
      { find: /^mustfail$/, replacement: resolve('harness/index.ts') },
      { find: /^.*\/test\/cli\.js$/, replacement: resolve('scripts/mutation/testing/cli.ts') },
    ],
  },
  test: {
    include: [`${process.env.MUTATION_AREA}/**/*.test.ts`],
    exclude: ['**/*.{python,browser,redis,slow}.test.ts'],
    setupFiles: 'scripts/mutation/testing/setup.ts',
    isolate: false,
    reporters: [{}],
    // Vitest's own time-out fails a test, which Stryker would count as a kill.
    testTimeout: 0,
    hookTimeout: 0,
    expect: { requireAssertions: true },
  },
});
