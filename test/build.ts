/** Workers and the command line run from `dist/`, so it is built before any test. */
export default async function setup() {
  await import('../scripts/build.mjs');
}
