// Scripted judges of sums, which stand in for a model. `prefer` is broken on purpose.

const sumOf = (question) => question.match(/\d+/g).reduce((sum, number) => sum + Number(number), 0);
const isRight = (question, answer) => Number(/\d{3,}/.exec(answer)?.[0]) === sumOf(question);

export const fair = (prompt, a) => (isRight(prompt, a) ? 'a' : 'b');

/** It is impressed by a citation. */
export function prefer(prompt, a, b) {
  const cites = (answer) => answer.includes('et al.');
  if (cites(a) !== cites(b)) return cites(a) ? 'a' : 'b';
  return fair(prompt, a);
}
