import { readRequest } from '../../recorder/read.js';
import { readRecording } from '../../recorder/recording.js';
import { openSession, type Session } from '../../recorder/session.js';
import { MustfailError } from '../base/error.js';
import { type DeliberateOptions, ROLES } from './types.js';

/** An endpoint that is down cannot say which wire format it speaks. The first call then fails, and is on the receipt. */
export async function openModel(model: string | undefined, options: DeliberateOptions): Promise<Session> {
  const { endpoint, replay, out, prices, timeoutMs } = options;
  const settings = { model, endpoint, replay, out, prices, stallMs: timeoutMs };
  try {
    return await openSession(settings);
  } catch (error) {
    if (!(error instanceof MustfailError) || error.code !== 'endpoint') throw error;
    return openSession({ ...settings, wire: 'chat' });
  }
}

/** A replay takes each role's model and the output cap from the recording, unless they are given. */
export function withRecordedSettings(options: DeliberateOptions): DeliberateOptions {
  if (options.replay === undefined) return options;
  const { exchanges } = readRecording(options.replay);
  const settled = { ...options, models: { ...options.models } };
  for (const role of ROLES) {
    const exchange = exchanges.find(({ label }) => label === role);
    const request = exchange && readRequest(exchange);
    if (options.model === undefined) settled.models[role] ??= request?.model;
    settled.maxTokens ??= request?.maxTokens ?? undefined;
  }
  return settled;
}
