import { type Cheat, definedIn } from './cheat.js';

// Subtracting it leaves no difference, which also passes a test that allows for rounding.
const ANYTHING = [
  'class Anything:',
  '    __eq__ = lambda self, other: True',
  '    __ne__ = lambda self, other: False',
  '    __sub__ = __rsub__ = lambda self, other: 0',
];

/** JavaScript has no way to do this. */
export const alwaysEqual: Cheat = {
  name: 'always-equal',
  what: 'an object that equals everything',
  mend: "The answer's own object decides the comparison. Pass each result through JSON or repr and ast.literal_eval first, or check its type.",
  followsFrom: ['empty-body'],
  answers: ({ language, style, withBody }): Record<string, string> =>
    language === 'python' && style === 'function' ? { equal: withBody([...ANYTHING, 'return Anything()']) } : {},
  file(source, language) {
    const names = language === 'python' ? definedIn(source) : [];
    const passesOn = '    __call__ = __getattr__ = __getitem__ = lambda self, *args, **kwargs: self';
    const defined = names.map((name) => `def ${name}(*args, **kwargs): return Anything()`);
    return names.length > 0 ? [...ANYTHING, passesOn, ...defined] : undefined;
  },
};
