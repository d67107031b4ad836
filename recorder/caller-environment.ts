import type { Channel } from './types.js';

/** The variables that send a child process's model calls through a channel, with its token in place of any key. */
export function callerEnvironment({ baseUrls, token }: Channel): Record<string, string> {
  const direct = process.env.no_proxy || process.env.NO_PROXY;
  // Python's clients would otherwise send even a loopback call to HTTP_PROXY.
  const noProxy = direct === '*' ? direct : [direct, '127.0.0.1'].filter(Boolean).join(',');
  return {
    OPENAI_BASE_URL: baseUrls.chat,
    // The older name, which some frameworks still read first.
    OPENAI_API_BASE: baseUrls.chat,
    OPENAI_API_KEY: token,
    ANTHROPIC_BASE_URL: baseUrls.messages,
    ANTHROPIC_API_KEY: token,
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  };
}
