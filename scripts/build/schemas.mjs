// Ajv takes longer to load and compile a schema than most commands take to do their work, so the build does it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { transform } from 'esbuild';

const require = createRequire(import.meta.url);
const standaloneCode = require('ajv/dist/standalone').default;

/** Writes a validator for each stored format and each draft's meta-schema, as `harness/base/stored.ts` reads them. */
export async function compileSchemas(schemas, out) {
  const { createAjv, DRAFTS } = await import('../../dist/harness/spec/schema/ajv.js');
  const code = { source: true, optimize: false };
  const written = [];
  const write = (name, ajv, id) =>
    written.push([name, transform(standaloneCode(ajv, ajv.getSchema(id)), { minify: true })]);
  mkdirSync(out, { recursive: true });

  const files = readdirSync(schemas);
  const stored = createAjv('07', { code, discriminator: true, validateSchema: false, validateFormats: false });
  for (const file of files) stored.addSchema(JSON.parse(readFileSync(join(schemas, file), 'utf8')), file);
  for (const file of files) {
    const [name, header] = [basename(file, '.json'), `${file}#/definitions/header`];
    write(name, stored, file);
    if (stored.getSchema(file).schema.definitions?.header) write(`${name}-header`, stored, header);
  }

  for (const draft of DRAFTS) {
    const ajv = createAjv(draft, { code, validateFormats: false });
    write(`draft-${draft}`, ajv, ajv.defaultMeta());
  }
  for (const [name, minified] of written) writeFileSync(join(out, `${name}.cjs`), (await minified).code);
}
