import {
  judgeVerifier,
  type ModelReply,
  type MutantDefinition,
  type Verifier,
  type VerifierParts,
  type VerifierResult,
} from 'mustfail';

const OPENING = 'Does the artifact meet each of these rules?';
export const ARTIFACT_HEADING = '\nArtifact:\n';
const RUBRIC = `${OPENING} {{rules}}\nFacts: {{facts}}${ARTIFACT_HEADING}{{artifact}}`;

interface Slip {
  prompt?(prompt: string): string;
  /** What it makes of the reply, given what the real judge made of it. */
  result?(result: VerifierResult, reply: ModelReply): VerifierResult;
}

/** The library's own judge on a spec's clauses, with one slip before or after its model call. */
export function judge({ spec, model }: VerifierParts, slip: Slip = {}): Verifier {
  const rules = spec.clauses.map(({ id }) => id).join(', ');
  return async (artifact, context, call) => {
    let reply: ModelReply | undefined;
    const ask: typeof model.ask = async (question) => {
      const answer = await model.ask({ ...question, prompt: slip.prompt?.(question.prompt) ?? question.prompt });
      reply = answer.reply;
      return answer;
    };
    const real = judgeVerifier({ rubric: RUBRIC, model: { ask } });
    const result = (await real(artifact, { rules, facts: JSON.stringify(context) }, call)) as VerifierResult;
    return {
      ...((reply && slip.result?.(result, reply)) ?? result),
      check: spec.check,
      assertions: spec.clauses.length,
    };
  };
}

/** What every mutant of the judge shares: the judge itself, and a scripted model that is always right about what it is shown. */
export const ofJudge: Pick<MutantDefinition, 'original' | 'script'> = {
  original: judge,
  script: (spec) => (request) => {
    const prompt = request.messages.at(-1)?.text ?? '';
    if (!prompt.startsWith(OPENING)) return undefined;
    const start = prompt.indexOf(ARTIFACT_HEADING);
    const facts = JSON.parse(/\nFacts: ([^\n]*)/.exec(prompt)?.[1] ?? '{}');
    const bytes = prompt.slice(start + ARTIFACT_HEADING.length);
    const broken =
      start >= 0 && spec.violations(spec.data.artifact === 'json' ? parsed(bytes) : bytes, facts).length > 0;
    const answer = broken
      ? { reason: 'It breaks a rule.', verdict: 'fail' }
      : { reason: 'I see nothing wrong.', verdict: 'pass' };
    return { text: JSON.stringify(answer) };
  },
};

function parsed(bytes: string): Parameters<Verifier>[0] {
  try {
    return JSON.parse(bytes);
  } catch {
    return bytes;
  }
}
