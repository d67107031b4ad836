import { defineMutant } from 'mustfail';
import { judge, ofJudge } from './parts/judge.js';

export default defineMutant({
  name: 'missing-verdict-passes',
  description: 'A judge that takes a reply with no verdict in it for a pass.',
  ...ofJudge,
  create: (parts) =>
    judge(parts, {
      result: (result, { stop, text }) => (stop !== 'failed' && !/verdict/i.test(text) ? { verdict: 'pass' } : result),
    }),
});
