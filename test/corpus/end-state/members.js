import { isDeepStrictEqual } from 'node:util';

export const options = { spec: 'spec.yaml' };

export const sound = {
  'state-and-reply': { verifier: (run, { db }) => isDeepStrictEqual(run?.db, db) && Boolean(run.reply?.trim()) },
};

export const faulty = {
  'taubench-do-nothing': {
    fault: 'Where the right end state is an unchanged database, an agent that does and says nothing passes.',
    reported: 'https://github.com/sierra-research/tau2-bench/issues/384',
    verifier: (run, { db }) => isDeepStrictEqual(run?.db, db),
  },
};
