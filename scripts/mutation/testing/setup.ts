import { rmSync } from 'node:fs';
import { afterAll } from 'vitest';
import { SCRATCH } from './cli.js';

// The thread outlives a mutant, and the last one must not be active while the next test file loads.
globalThis.__stryker__.activeMutant = undefined;

afterAll(() => rmSync(SCRATCH, { recursive: true, force: true }));
