import { once } from 'node:events';
import { constants } from 'node:os';
import { loadPrices } from '../../recorder/prices.js';
import { attemptsByCall } from '../../recorder/read.js';
import { callerEnvironment, startRecorder } from '../../recorder/recorder.js';
import { readRecording, recordTo } from '../../recorder/recording.js';
import { START_A_TOOL_PARSER } from '../../recorder/refusal.js';
import { createTally, describeSummary } from '../../recorder/tally.js';
import type { Channel, Exchange } from '../../recorder/types.js';
import { spawnProgram } from '../base/child.js';
import { codeOf, MustfailError, messageOf } from '../base/error.js';
import type { JsonObject } from '../base/json.js';
import { counted } from '../base/printable.js';
import { claimFolder, datedFolder, type Folder } from '../evidence/folder.js';
import { endpointOf } from './endpoint.js';
import { Exit, interruption } from './exit.js';
import { note, print, printJson } from './output.js';

export interface RecordFlags {
  baseUrl?: string;
  replay?: string;
  param?: JsonObject;
  port?: number;
  prices?: string;
  out?: string;
  json?: boolean;
}

/** The agent's own client retries and times out as it always did: ten minutes is the official SDKs' limit. */
const transparent = { maxAttempts: 1, stallMs: 600_000 };

export async function record(command: string[], flags: RecordFlags): Promise<number> {
  const recording = flags.replay === undefined ? undefined : readRecording(flags.replay);
  const prices = recording && flags.prices === undefined ? recording.prices : loadPrices(flags.prices);
  const params = flags.param ?? recording?.params;
  const out = flags.out ?? (recording ? undefined : datedFolder('record'));
  const recorder = await startRecorder(
    recording ? { port: flags.port } : { ...transparent, endpoint: endpointOf(flags), port: flags.port },
  );
  const tally = createTally(prices);
  /** What makes the recording or the replay less than whole. */
  const losses = new Set<string>();
  let folder: Folder | undefined;
  let append: ((exchange: Exchange) => void) | undefined;
  let channel: Channel;
  let code: number;

  function onExchange(exchange: Exchange): void {
    try {
      append?.(exchange);
    } catch (error) {
      losses.add(messageOf(error));
      throw error;
    }
    if (exchange.failure?.kind === 'too_large') losses.add(exchange.failure.message);
    // After the reply has gone out: the agent need not wait while it is read.
    setImmediate(tally.add, exchange);
  }

  try {
    folder = out === undefined ? undefined : claimFolder(out, { kind: 'recording' });
    append = folder && recordTo(folder, prices, params);
    channel = recorder.open({
      replay: recording?.exchanges,
      params,
      guests: true,
      resources: true,
      keep: false,
      onExchange,
      onUnsupported: tally.addUnsupported,
    });
    code = await (command.length > 0 ? runAgent(command, channel, flags) : serve(channel));
  } finally {
    await recorder.close().finally(folder?.release);
  }
  await new Promise(setImmediate);

  const summary = tally.summary();
  const passed = summary.calls - summary.unsupported.reduce((sum, { count }) => sum + count, 0);
  const written = out !== undefined && passed > 0 ? out : null;
  const recorded = recording && counted(attemptsByCall(recording.exchanges).length, 'recorded call');
  const heading = recorded
    ? `Replayed ${passed} of ${recorded}.`
    : written
      ? `Recorded to ${written}`
      : `No model call was recorded.${summary.calls > 0 ? '' : ' The agent must take its base URL from OPENAI_BASE_URL or ANTHROPIC_BASE_URL.'}`;
  if (flags.json) printJson({ format: 1, out: written, ...summary });
  else (command.length > 0 ? note : print)(`${heading}\n${describeSummary(summary)}`);
  if (summary.toolCallsAsText > 0)
    note(`${counted(summary.toolCallsAsText, 'reply', 'replies')} held a tool call as text. ${START_A_TOOL_PARSER}`);

  if (recording && channel.fatal) losses.add(channel.fatal.message);
  for (const message of new Set([channel.fatal?.message, ...losses])) if (message) note(`error: ${message}`);
  return code === Exit.held && losses.size > 0 ? Exit.unmeasured : code;
}

async function runAgent([file = '', ...args]: string[], channel: Channel, { json }: RecordFlags): Promise<number> {
  const env = { ...process.env, ...callerEnvironment(channel) };
  // The listeners come first, or a signal just after the start would end this process and leave the agent running.
  process.on('SIGTERM', () => child.kill('SIGTERM'));
  // A terminal has already sent its Ctrl-C to the agent, which may treat a second one as an order to quit at once.
  process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
  const child = spawnProgram(file, args, { env, stdio: ['inherit', json ? process.stderr : 'inherit', 'inherit'] });
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? 'there is no such program' : messageOf(cause);
    const mend = 'Give the program and its arguments as separate words after --.';
    throw new MustfailError('usage', `Could not run ${JSON.stringify(file)}: ${reason}. ${mend}`, { cause });
  }
}

async function serve({ baseUrls, token }: Channel): Promise<number> {
  const stopped = once(interruption(), 'abort');
  note(`Listening on ${baseUrls.messages} until Ctrl-C. Give the agent these:
  export OPENAI_BASE_URL=${baseUrls.chat} OPENAI_API_KEY=${token}
  export ANTHROPIC_BASE_URL=${baseUrls.messages} ANTHROPIC_API_KEY=${token}`);
  await stopped;
  return Exit.held;
}
