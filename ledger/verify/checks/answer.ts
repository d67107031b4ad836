import type { ModelReply } from '../../../recorder/types.js';
import { callsOf } from '../../run/calls.js';
import type { CellRules } from '../../run/rules.js';
import type { Trace } from '../../types.js';
import { equalButForKeys, quoted } from './check.js';

/** What some frameworks cut from the front of a reply. */
const PREAMBLE = /(FinalAnswer:|<\/think>)$/;

/** The final answer must be what the model last said, and a run that reached no answer has none. */
export function* checkAnswer(trace: Trace, { task }: CellRules): Iterable<string> {
  const { ending, answer } = trace.end;
  if (ending !== 'answered' || task.uses === 'model') {
    if (answer !== null) yield 'The trace holds a final answer, though the run gave none.';
    return;
  }
  const calls = callsOf(trace);
  // A task may ask the model something itself once its agent is done, and such a call offers no tools.
  const lastOfAgent = calls.findLastIndex(({ request }) => request.tools.length > 0);
  if (answer === null) {
    if (lastOfAgent >= 0) yield 'The run ended with an answer, but the trace holds none.';
    return;
  }
  const replies = calls.slice(Math.max(0, lastOfAgent)).map(({ reply }) => reply);
  if (!replies.some((reply) => gives(reply, answer))) {
    yield `The final answer is ${quoted(answer)}, but the model last said ${quoted(replies.at(-1)?.text ?? '')}.`;
  }
}

function gives({ text, toolCalls, stop }: ModelReply, answer: string): boolean {
  if (text === answer || equalButForKeys(text, answer)) return true;
  // Frameworks trim, and differ in what they put between the parts of a reply.
  const [said, kept] = [text.replace(/\s+/g, ''), answer.replace(/\s+/g, '')];
  if (kept === '' && (toolCalls.length > 0 || stop === 'refusal')) return true;
  return said === kept || (said.endsWith(kept) && PREAMBLE.test(said.slice(0, said.length - kept.length)));
}
