import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { createSourceReader } from './sources.js';

const seenIn = (project) => Object.keys(createSourceReader().filesOf([join(project, 'cells/a.ts')], project)).sort();

it.each([
  ["import '../lib/x/one.js'", { 'lib/x/one.ts': "export * from '..'", 'lib/index.ts': '' }],
  ["import '../lib/one'", { 'lib/one.tsx': "require('./two')", 'lib/two.cjs': '' }],
  ["import '../lib/one'", { 'lib/one.ts': '', 'lib/one.js': '' }],
  ["/* it's ours */ import '../lib/one'", { 'lib/one.ts': '' }],
  ["import '#lib/one'", { 'lib/one.js': '' }, { 'package.json': '{ "imports": { "#lib/*": "./lib/*.js" } }' }],
  ["import 'app'", { 'one.js': '' }, { 'package.json': '{ "name": "app", "exports": { "import": "./one.js" } }' }],
  ["name.split('.')", {}, { 'cells/index.ts': '', 'index.ts': '' }],
  ["import 'installed'", {}, { 'node_modules/installed/index.js': '' }],
  ["run('python3 -m lib.check {}')", { 'lib/__init__.py': '', 'lib/check.py': '' }],
  ["run('bin/check')", { 'bin/check': '#!/bin/sh\npython "$HERE"/b.py >> log.txt', 'bin/b.py': '' }, { 'log.txt': '' }],
  ["run('env/bin/pytest logs/last')", {}, { 'env/bin/pytest': '#!python', 'env/pyvenv.cfg': '', 'logs/last': '' }],
  [`run(\`python3 \${root}/lib/check.py\`)`, { 'lib/check.py': '' }],
  ["run(join(here, '..', 'lib', 'check.py'))", { 'lib/check.py': '' }],
  [
    "run('check.py#check')",
    {
      'check.py': 'import os, limits as l\nfrom rules import (\n  qty,  # least\n  price,\n)\n',
      'limits.py': '',
      'rules/qty.py': 'from .units import BOX',
      'rules/price.py': '',
      'rules/units.py': '',
    },
    { 'rules/unused.py': '' },
  ],
])('follows %s to %j', (source, used, others = {}) => {
  const project = scratch({ 'cells/a.ts': source, ...used, ...others });
  expect(seenIn(project)).toEqual(['cells/a.ts', ...Object.keys(used)].sort());
});

it("follows a link to a workspace's package", () => {
  const project = scratch({ 'cells/a.ts': "import 'checks'", 'packages/checks/index.js': '' });
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(join(project, 'packages/checks'), join(project, 'node_modules/checks'), 'junction');
  expect(seenIn(project)).toEqual(['cells/a.ts', 'packages/checks/index.js']);
});
