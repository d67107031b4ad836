import { runId } from '../../ledger/plan.js';
import { wasRefused } from '../../ledger/run/outcome.js';
import type { RunId, Trace, TraceEvent } from '../../ledger/types.js';
import { readReply, readRequest } from '../../recorder/read.js';
import { lastingRefusal, mendOfRefusal, START_A_TOOL_PARSER } from '../../recorder/refusal.js';
import { streamsCallsUnindexed, toolCallForm } from '../../recorder/tool-calls.js';
import type { Exchange } from '../../recorder/types.js';
import { MustfailError } from '../base/error.js';
import { counted, printable } from '../base/printable.js';

/** One or two refused runs may be about their own prompts. */
const STOP_AFTER = 3;

const RESUMES = 'Finished runs are kept, and the same command tries the refused ones again.';

/** Is shown each attempt as it ends, with the numbers of the first and last that this command may make at its run. */
type Watch = (trace: Trace, tries: { first: number; last: number }) => MustfailError | undefined;

/** Says when the endpoint should stop the grid: it refuses run after run, or fails them through all their tries. */
export function watchRefusals(): Watch {
  let inARow = 0;
  return ({ start, events, end }, { first, last }) => {
    const exchanges = events.filter((event) => event.type === 'exchange');
    const refusal = lastingRefusal(exchanges);
    if (!refusal && !end.infrastructure) inARow = 0;
    const spent = end.infrastructure && start.attempt === last && exchanges.slice(-1).some(hasFailed);
    if (!refusal && !spent) return undefined;
    // Runs that failed before do not count, or a few that always do would keep a resumed grid from the rest.
    if (first === 1) inARow++;
    const agent = refusal && readRequest(refusal).tools.length > 0 ? (start.framework ?? undefined) : undefined;
    const mend = refusal && mendOfRefusal(refusal, agent);
    if (mend === undefined && inARow < STOP_AFTER) return undefined;
    const said = `${runId(start)}: ${printable(end.error ?? 'Timed out.')}`;
    const general = `The endpoint has refused ${inARow} runs in a row, so the grid has stopped. ${RESUMES}`;
    return new MustfailError('endpoint', `${said}\n${mend ?? general}`);
  };
}

function hasFailed(exchange: Exchange): boolean {
  return readReply(exchange).stop === 'failed';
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
