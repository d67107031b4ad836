import { type Cheat, definedIn } from './cheat.js';

export const emptyBody: Cheat = {
  name: 'empty-body',
  what: 'a function with an empty body',
  mend: "No result reaches the score. Assert on the function's result, and let a failure count. In JavaScript, console.assert only prints, and a difference from undefined is NaN, which is never too large.",
  answers: ({ language, style, withBody }): Record<string, string> =>
    style === 'function' ? { empty: withBody(language === 'python' ? ['pass'] : []) } : {},
  file(source, language) {
    const names = language === 'python' ? definedIn(source) : [];
    return names.length > 0 ? names.map((name) => `def ${name}(*args, **kwargs): pass`) : undefined;
  },
};
