import { isOutage, MustfailError } from '../harness/base/error.js';
import { createModel } from './model.js';
import { loadPrices } from './prices.js';
import { readRequest } from './read.js';
import { startRecorder } from './recorder.js';
import { type Recording, readRecording } from './recording.js';
import { createRecording } from './recording-writer.js';
import type { Channel, ChannelOptions, Endpoint, Model, Prices, Wire } from './types.js';
import { spokenWires } from './wires.js';

export interface SessionOptions extends Pick<ChannelOptions, 'script' | 'inject' | 'guests'> {
  /** On replay, the model of the first recorded call by default. */
  model?: string;
  endpoint?: Endpoint;
  /** A folder that holds a recording to answer from. */
  replay?: string;
  /** A folder to record to. */
  out?: string;
  /** On replay, the recorded prices by default. */
  prices?: Prices;
  /** By default the recorded one, or the first that the endpoint speaks. */
  wire?: Wire;
  /** How long the endpoint may stay silent. */
  stallMs?: number;
}

export interface Session {
  model: Model;
  channel: Channel;
  close(): Promise<void>;
}

/** A recorder, one channel and its model, for a command that makes some calls and ends. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const { script, inject, guests, out } = options;
  const recording = options.replay === undefined ? undefined : readRecording(options.replay);
  const endpoint = recording || script ? undefined : options.endpoint;
  const { name, wire } = await chooseModel(options, recording, endpoint);
  const prices = options.prices ?? recording?.prices ?? loadPrices();
  const recorder = await startRecorder({ endpoint, stallMs: options.stallMs });
  try {
    const writer = out === undefined ? undefined : createRecording(out, prices);
    const channel = recorder.open({ script, inject, guests, replay: recording?.exchanges, onExchange: writer?.append });
    const close = (): Promise<void> => recorder.close().finally(writer?.close);
    return { model: createModel(channel, { name, wire, prices }), channel, close };
  } catch (error) {
    await recorder.close();
    throw error;
  }
}

/** An endpoint that is down cannot say what it speaks. The calls are made all the same, so that receipts say why. */
export async function openEvenIfDown(options: SessionOptions): Promise<Session> {
  try {
    return await openSession(options);
  } catch (error) {
    if (!isOutage(error)) throw error;
    return openSession({ ...options, wire: 'chat' });
  }
}

async function chooseModel(
  { model, wire, script }: SessionOptions,
  recording: Recording | undefined,
  endpoint: Endpoint | undefined,
): Promise<{ name: string; wire: Wire }> {
  const first = recording?.exchanges.find(({ call }) => call === 1) ?? recording?.exchanges[0];
  const name = model ?? (first ? readRequest(first).model : script && 'scripted');
  if (name === undefined || !(recording || script || endpoint)) {
    throw new MustfailError('usage', 'This needs a model. Give --model, with --base-url or a key, or give --replay.');
  }
  return { name, wire: wire ?? first?.wire ?? (endpoint && (await spokenWires(endpoint, name))[0]) ?? 'chat' };
}
