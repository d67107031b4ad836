import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { bin, root, scratch } from '../../test/cli.js';
import { readJunit } from './testing/read.js';

it('the workflow in the docs fails on a hollow check, and still writes its reports', () => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, 'docs/install.md'), 'utf8'));
  const cwd = scratch({ 'package.json': '{}', 'check.py': 'pass' });
  cpSync(join(root, 'examples/python-script/spec.yaml'), join(cwd, 'spec.yaml'));
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(bin, join(cwd, 'node_modules/.bin/mustfail'));
  const { PATH, HOME } = process.env;
  const env = {
    PATH,
    HOME,
    GITHUB_STEP_SUMMARY: 'summary.md',
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };

  const steps = parse(workflow).jobs.audit.steps.filter(({ run }) => run?.includes('mustfail'));
  expect(steps.map(({ run }) => spawnSync('bash', ['-ec', run], { cwd, env }).status)).toEqual([1, 0]);
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  expect(read('summary.md')).toMatch(/^## The verifier does not enforce/);
  expect(readJunit(read('reports/junit.xml'))['has-reference'].tag).toBe('failure');
  expect(read('reports/report.html')).toContain('<h1>The verifier does not enforce');
}, 300_000);
