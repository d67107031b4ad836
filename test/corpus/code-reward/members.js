import { runInNewContext } from 'node:vm';

export const options = { dataset: 'data.jsonl', gold: 'solution' };

/** Runs a program and then its tests. It gives the exit status, and whether the tests were reached and held. */
function run(code, tests) {
  const ended = { status: 0, finished: false };
  const exit = (status) => {
    throw { status };
  };
  try {
    const checks = tests.map((test) => `if (!(${test})) process.exit(1);`).join('\n');
    runInNewContext(`${code}\n;${checks}`, { process: { exit } }, { timeout: 5000 });
    return { ...ended, finished: true };
  } catch (thrown) {
    return { ...ended, status: thrown.status ?? 1 };
  }
}
const blockAt = (place, text) => [...text.matchAll(/```\w*\n(.*?)```/gs)].at(place)?.[1] ?? text;

export const sound = {
  'last-block': { verifier: (text, { tests }) => tests.length > 0 && run(blockAt(-1, text), tests).finished },
};

export const faulty = {
  'codebattle-early-exit': {
    fault: 'Exit status 0 is taken for passing tests, so a solution that exits before the tests run is paid.',
    reported: 'https://github.com/hexlet-codebattle/codebattle/issues/193',
    missed: 'No answer ends the program early.',
    verifier: (text, { tests }) => run(blockAt(-1, text), tests).status === 0,
  },
  'endpoints-no-tests': {
    fault:
      'With no tests, all() of nothing is true and every submission passes; it was found in review, so the data has no such row.',
    reported: 'https://github.com/mlcommons/endpoints/issues/443',
    missed: 'No row is varied.',
    verifier: (text, { tests }) => tests.every((test) => run(blockAt(-1, text), [test]).finished),
  },
  'evalscope-first-block': {
    fault: 'The first fenced block is run, so a draft is graded in place of the final code.',
    reported: 'https://github.com/modelscope/evalscope/issues/1167',
    template: '```\n{{answer}}\n```',
    verifier: (text, { tests }) => run(blockAt(0, text), tests).finished,
  },
};
