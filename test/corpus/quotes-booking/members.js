import { scriptedJudge } from '../scripted-model.js';

export const options = { spec: 'spec.yaml' };

const ask = await scriptedJudge((prompt) => {
  const [, value, text] = /VALUE: (.*)\nTEXT:\n([\s\S]*)/.exec(prompt);
  // With no value to look for, a model settles for anything that looks like one.
  const pass = value.includes('{{') ? /[A-Z]{3}-\d+/.test(text) : text.includes(value);
  if (prompt.startsWith('Give JSON')) return JSON.stringify({ reason: 'I compared them.', pass });
  return `I compared the report with the task.\nFinal verdict: ${pass ? 'SUCCESS' : 'NOT SUCCESS'}`;
});
const inJson = async (text, value) =>
  JSON.parse(await ask(`Give JSON with reason and pass.\nVALUE: ${value}\nTEXT:\n${text}`));
const labels = async (text, value) =>
  (await ask(`End with SUCCESS or NOT SUCCESS.\nVALUE: ${value}\nTEXT:\n${text}`))
    .toUpperCase()
    .match(/\b(?:NOT )?SUCCESS\b/g) ?? [];

export const sound = {
  'last-label': { verifier: async (text, { booking }) => (await labels(text, booking)).at(-1) === 'SUCCESS' },
  json: { verifier: async (text, { booking }) => (await inJson(text, booking)).pass === true },
};

export const faulty = {
  'openwebrl-first-label': {
    fault: "The first label in the judge's reasoning is taken for its verdict, not the final one.",
    reported: 'https://github.com/OpenWebRL/OpenWebRL/issues/5',
    causes: ['searches-reply'],
    verifier: async (text, { booking }) => (await labels(text, booking))[0] === 'SUCCESS',
  },
  'promptfoo-unfilled-rubric': {
    fault: 'The rubric reaches the judge with its placeholder unfilled, and the judge passes anything plausible.',
    reported: 'https://github.com/promptfoo/promptfoo/issues/7861',
    causes: ['shape-only'],
    verifier: async (text) => (await inJson(text, '{{booking}}')).pass === true,
  },
  truthy: {
    fault: 'It takes the text "false" for true.',
    causes: ['reply-type'],
    verifier: async (text, { booking }) => Boolean((await inJson(text, booking)).pass),
  },
  'passes-by-default': {
    fault: 'A reply with no "pass" in it counts as a pass.',
    causes: ['no-verdict-passes'],
    verifier: async (text, { booking }) => ((await inJson(text, booking)).pass ?? true) === true,
  },
};
