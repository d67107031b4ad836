// Reads, hashes and parses every trace, and checks nothing. Usage: node read-traces.mjs FOLDER
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const runs = join(process.argv[2], 'runs');
for (const cell of readdirSync(runs)) {
  for (const name of readdirSync(join(runs, cell))) {
    const text = readFileSync(join(runs, cell, name), 'utf8');
    createHash('sha256').update(text).digest('hex');
    for (const line of text.trimEnd().split('\n')) JSON.parse(line);
  }
}
