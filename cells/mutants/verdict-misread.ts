import { defineMutant } from 'mustfail';
import { judge, ofJudge } from './parts/judge.js';

export default defineMutant({
  name: 'verdict-misread',
  description: "A judge that takes the first pass or fail in its model's prose for the verdict.",
  ...ofJudge,
  create: (parts) =>
    judge(parts, {
      result(result, { text }) {
        const keyword = /\b(pass|fail)\b/i.exec(text)?.[0].toLowerCase();
        return keyword === 'pass' || keyword === 'fail' ? { verdict: keyword } : result;
      },
    }),
});
