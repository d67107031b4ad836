import { expect, it } from 'vitest';
import { frameworksNamed } from './1-plan.js';

it('gives the install command of every framework that is named and missing', () => {
  const known = ['one', 'two', 'unnamed'].map((name) => ({ name, versions: null, install: `npm install ${name}` }));
  expect(() => frameworksNamed(known, ['two', 'one'], 'usage')).toThrow(/npm install one\n.*npm install two$/);
});
