// Assertions for promptfoo. Some are broken on purpose.
const isRight = (output, { vars }) => output.trim() === vars.answer;
const closeness = (output, { vars }) => Math.max(0, 1 - Math.abs(output - vars.answer) / 10) || 0;

module.exports = {
  boolean: isRight,
  number: closeness,
  result: (output, context) => ({ pass: isRight(output, context), score: closeness(output, context), reason: '' }),
  alwaysPasses: (output, context) => ({ pass: true, score: Number(isRight(output, context)), reason: '' }),
  fromTest: (output, context) => isRight(context.providerResponse.output, context.test) && output !== context.prompt,
};
