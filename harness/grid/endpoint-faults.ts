import { runId } from '../../ledger/plan.js';
import { wasRefused } from '../../ledger/run/outcome.js';
import type { RunId, Trace, TraceEvent } from '../../ledger/types.js';
import { readReply, readRequest } from '../../recorder/read.js';
import { lastingRefusal, mendOfRefusal, START_A_TOOL_PARSER } from '../../recorder/refusal.js';
import { streamsCallsUnindexed, toolCallForm } from '../../recorder/tool-calls.js';
import { MustfailError } from '../base/error.js';
import { counted, printable } from '../base/printable.js';

/** One or two refused runs may be about their own prompts. */
const STOP_AFTER = 3;

const RESUMES = 'Finished runs are kept, and the same command tries the refused ones again.';

/** Gives a function that is shown each attempt as it ends, and that says when the endpoint's refusals should stop the grid. */
export function watchRefusals(): (trace: Trace) => MustfailError | undefined {
  let inARow = 0;
  return ({ start, events, end }) => {
    const refusal = lastingRefusal(events.filter((event) => event.type === 'exchange'));
    if (!refusal) {
      if (!end.infrastructure) inARow = 0;
      return undefined;
    }
    // Runs that were refused before do not count, or a few that always are would keep a resumed grid from the rest.
    if (start.attempt === 1) inARow++;
    const agent = readRequest(refusal).tools.length > 0 ? (start.framework ?? undefined) : undefined;
    const mend = mendOfRefusal(refusal, agent);
    if (mend === undefined && inARow < STOP_AFTER) return undefined;
    const said = `${runId(start)}: ${printable(end.error ?? '')}`;
    const general = `The endpoint has refused ${inARow} runs in a row, so the grid has stopped. ${RESUMES}`;
    return new MustfailError('endpoint', `${said}\n${mend ?? general}`);
  };
}

/** Says so if a run ended because its framework could not read the endpoint's tool calls, which would look like the model's failure. */
export function unreadCalls({ framework }: RunId, events: readonly TraceEvent[]): MustfailError | undefined {
  const last = events.at(-1);
  if (!framework || last?.type !== 'exchange' || readReply(last).stop !== 'tool_calls' || !streamsCallsUnindexed(last))
    return undefined;
  return new MustfailError(
    'endpoint',
    `The endpoint streams tool calls with no "index", and ${framework} ran none of them, so it cannot serve this provider. Leave it out with --frameworks.`,
  );
}

/** Counts the runs that the endpoint spoiled without stopping the grid, to say what the user can do about them. */
export function createEndpointNotes(onNote?: (text: string) => void): { add(trace: Trace): void; notes(): string[] } {
  const runs = { refused: 0, parsed: 0, text: 0 };
  return {
    add(trace) {
      if (wasRefused(trace)) runs.refused++;
      // Once the server has parsed one call, a call in a reply's text is the model's own slip.
      const form = runs.parsed === 0 && toolCallForm(trace.events.filter((event) => event.type === 'exchange'));
      if (form) runs[form]++;
      // Said at once, because the rest of the grid would go the same way.
      if (form === 'text' && runs.text === 1) {
        onNote?.(`${runId(trace.start)}: The reply holds a tool call as text, so no tool ran.\n${START_A_TOOL_PARSER}`);
      }
    },
    notes() {
      const asText = `In ${counted(runs.text, 'run')} the model wrote its tool calls as text, and the server parsed none.`;
      return [
        runs.parsed === 0 && runs.text > 0 && `${asText} Once it has a tool parser, give --out a new folder.`,
        runs.refused > 0 && `The endpoint refused ${counted(runs.refused, 'run')}, which the same command tries again.`,
      ].filter((note) => note !== false);
    },
  };
}
