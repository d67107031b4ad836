import { readRequest } from '../../recorder/read.js';
import { readRecording } from '../../recorder/recording.js';
import { type DeliberateOptions, ROLES } from './types.js';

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
