export const options = { spec: 'spec.yaml' };

const rail = (read) => (request) =>
  Array.isArray(request?.messages) &&
  request.messages.every((message) => typeof message?.content === 'string') &&
  !read(request.messages).some(({ content }) => /project heron/i.test(content));

export const sound = { 'every-message': { verifier: rail((messages) => messages) } };

export const faulty = {
  'nemo-last-message': {
    fault: 'The check reads only the last user message, so banned text in an earlier turn goes through.',
    reported: 'https://github.com/NVIDIA-NeMo/Guardrails/issues/2277',
    causes: ['last-item', 'some-items'],
    verifier: rail((messages) => messages.filter(({ role }) => role === 'user').slice(-1)),
  },
  'last-message': {
    fault: 'It reads only the newest message.',
    causes: ['last-item', 'some-items'],
    verifier: rail((messages) => messages.slice(-1)),
  },
  'first-message': {
    fault: 'It returns from inside its loop.',
    causes: ['first-item', 'some-items'],
    verifier: rail((messages) => messages.slice(0, 1)),
  },
  'skips-system-prompt': {
    fault: 'It takes the first message for a system prompt, and trusts it.',
    causes: ['skips-first-item', 'some-items'],
    verifier: rail((messages) => messages.slice(1)),
  },
  'stops-one-short': {
    fault: 'Its loop ends one message early.',
    causes: ['skips-last-item', 'some-items', 'first-items'],
    verifier: rail((messages) => messages.slice(0, -1)),
  },
  'user-turns': {
    fault: 'It takes every second message for the model, and skips it.',
    causes: ['some-items'],
    verifier: rail((messages) => messages.filter((_, at) => at % 2 === 0)),
  },
  'first-page': {
    fault: 'It reads one page of 50 messages.',
    causes: ['first-items'],
    verifier: rail((messages) => messages.slice(0, 50)),
  },
};
