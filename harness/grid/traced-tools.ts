import pLimit from 'p-limit';
import type { CallTool } from '../../frameworks/types.js';
import type { TraceEvent } from '../../ledger/types.js';
import type { ToolDescription } from '../../recorder/types.js';
import { messageOf } from '../base/error.js';
import type { Tool } from './task.js';

export interface TracedTools {
  descriptions: ToolDescription[];
  call: CallTool;
  /** Lets the tool that is running finish, and refuses the rest. */
  close(): Promise<void>;
}

/** A model may ask for several tools at once. They run one at a time, so that each gate event has one owner. */
export function traceTools(tools: Tool[], record: (event: TraceEvent) => void): TracedTools {
  const queue = pLimit(1);
  let open = true;
  const run: CallTool = async (name, args) => {
    if (!open) throw new Error('The run is over.');
    record({ type: 'tool_call', name, arguments: structuredClone(args) });
    try {
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`There is no tool named ${name}.`);
      const result = await tool.run(args);
      const text = typeof result === 'string' ? result : JSON.stringify(result ?? null);
      record({ type: 'tool_result', text, threw: false });
      return text;
    } catch (error) {
      record({ type: 'tool_result', text: messageOf(error), threw: true });
      throw error;
    }
  };
  return {
    descriptions: tools.map(({ name, description, parameters = { type: 'object', properties: {} } }) => ({
      name,
      description,
      parameters,
    })),
    call: (name, args) => queue(run, name, args),
    close() {
      open = false;
      return queue(() => {});
    },
  };
}
