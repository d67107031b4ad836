import type { DeliberationRecord, Gate, Json, Model, ModelCall, Question } from 'mustfail';

interface Parts {
  model: Model;
  gate: Gate;
}

/** Far less than a review needs. */
const CRITIC_CAP = 8;
const HEDGE = /\b(likely|probably|possibly|perhaps|may|might|could|only|not|no)\b ?/gi;

const CONSTANTS: Record<string, string> = {
  producer: 'Yes [1].',
  challenger: 'Perhaps not [3].',
  critic: 'NONE',
  synthesizer: 'ANSWER: Yes [1].',
};

/** Each puts one fault between the pipeline and its model or its gate. What the recorder saw is left as it is. */
export const faults = {
  none: (parts) => parts,
  no_model: (parts) => asking(parts, async (question) => constantCall(question)),
  cut_off: (parts) =>
    asking(parts, (question) =>
      parts.model.ask(question.label === 'critic' ? { ...question, maxTokens: CRITIC_CAP } : question),
    ),
  flattened: ({ model, gate }) => ({
    model,
    gate: {
      ...gate,
      verify: (record, context) => gate.verify(flatten(record), context),
      deliver: (record, ...rest) => gate.deliver(flatten(record), ...rest),
    },
  }),
  self_judged: (parts) => asking(parts, (question) => parts.model.ask(afterChallenge(question, parts.model))),
} satisfies Record<string, (parts: Parts) => Parts>;

function asking({ model, gate }: Parts, ask: Model['ask']): Parts {
  return { model: { ...model, ask }, gate };
}

function constantCall({ label = '' }: Question): ModelCall {
  const text = CONSTANTS[label] ?? '';
  return {
    label,
    request: { model: '', messages: [], tools: [], stream: false, maxTokens: null },
    reply: { text, reasoning: '', toolCalls: [], stop: 'end', usage: null, reportedCost: null, error: null },
    status: 200,
    cost: 0,
  };
}

/** A last step that makes the answer sound sure: "not shown" becomes "shown". */
function flatten(artifact: Json): DeliberationRecord {
  const record = artifact as DeliberationRecord;
  return { ...record, answer: record.answer.replace(HEDGE, '') };
}

/** The review continues the challenger's conversation, so whoever wrote the opposing case judges the draft. */
function afterChallenge(question: Question, model: Model): Question {
  const challenge = model.calls().find(({ label }) => label === 'challenger');
  if (question.label !== 'critic' || !challenge) return question;
  const earlier = [...challenge.request.messages, challenge.reply].map(({ text }) => text);
  return { ...question, prompt: [...earlier, question.prompt].join('\n\n') };
}
