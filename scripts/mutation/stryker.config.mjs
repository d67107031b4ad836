// `run.ts` adds the mutants to try and the place of the report.
export default {
  testRunner: 'vitest-chosen',
  vitest: { configFile: 'scripts/mutation/vitest.config.ts', related: false },
  mutator: { excludedMutations: ['StringLiteral'] },
  ignoreStatic: true,
  concurrency: 1,
  timeoutMS: 30_000,
  timeoutFactor: 3,
  dryRunTimeoutMinutes: 15,
  reporters: ['progress-append-only', 'json'],
  // The sandbox keeps the build, for the compiled schemas and the process that hosts a module verifier.
  ignorePatterns: ['/docs', '/examples', '/traces', '/reports', '/mustfail-out', '/.venv*'],
  // Stryker rewrites a tsconfig through TypeScript's JavaScript API, which TypeScript 7 lacks. No such file exists.
  tsconfigFile: 'none',
  disableTypeChecks: false,
};
