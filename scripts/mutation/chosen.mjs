// Stryker selects by range, and a range holds every mutant nested in it. This runner tries the chosen ones alone.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

const chosen = JSON.parse(readFileSync(process.env.MUTATION_CHOSEN, 'utf8'));
const [vitest] = (await import(process.env.MUTATION_RUNNER)).strykerPlugins;

function isChosen({ fileName, replacement, location }) {
  return chosen.some(
    (one) =>
      fileName.endsWith(one.fileName) && one.replacement === replacement && isDeepStrictEqual(one.location, location),
  );
}

function factory(injector) {
  const runner = vitest.factory(injector);
  const run = runner.mutantRun.bind(runner);
  runner.mutantRun = async (options) =>
    isChosen(options.activeMutant) ? run(options) : { status: 'error', errorMessage: 'Not chosen.' };
  return runner;
}
factory.inject = vitest.factory.inject;

export const strykerPlugins = [{ ...vitest, name: 'vitest-chosen', factory }];
