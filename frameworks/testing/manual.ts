import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { replies, resultsIn, startBench } from './bench.js';

/** Copies the files that a page of the manual shows into a project, and runs the framework that they define. */
export async function expectExampleToWork(page, name) {
  const blocks = readFileSync(join(root, 'docs', page), 'utf8').matchAll(
    /```\w+\n(?:\/\/|#) (frameworks\/\S+)\n(.*?)```/gs,
  );
  const project = scratch(Object.fromEntries([...blocks].map(([, file, source]) => [file, source])));
  symlinkSync(join(root, 'node_modules'), join(project, 'node_modules'));
  const bench = await startBench(name, project);
  onTestFinished(bench.close);

  const note = { toolCalls: [{ name: 'note', arguments: { text: 'é' } }] };
  const { result, calls, requests } = await bench.run({ script: replies(note, { text: 'Noted.' }) });
  expect(result).toEqual({ ending: 'answered', answer: 'Noted.' });
  expect([calls, resultsIn(requests.at(-1))]).toEqual([[['note', { text: 'é' }]], ['ok']]);
  expect((await bench.run({ script: replies(note) })).result).toEqual({ ending: 'turn_limit' });
  expect((await bench.run({ reply: { status: 500 } })).result.ending).toBe('error');
  expect((await bench.run({ reply: { stall: true }, timeoutMs: 50 })).result).toEqual({ ending: 'timeout' });
}
