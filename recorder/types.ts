import type { Json, JsonObject } from '../harness/base/json.js';

/** Chat completions, OpenAI's Responses, or Anthropic's messages. */
export type Wire = 'chat' | 'responses' | 'messages';

export const WIRES: readonly Wire[] = ['chat', 'responses', 'messages'];

/** What an agent may ask of an endpoint besides a model's reply. */
export type Resource = 'embeddings' | 'moderations' | 'models';

/** A reply that the recorder makes up in place of the upstream's, to see what a verifier does with it. */
export type Fault = 'outage' | 'refusal' | 'empty' | 'cut_off' | 'both_verdicts';

/** One HTTP request and what came back. This is what is stored; everything else is read from it. */
export interface Exchange {
  /** Which of the channel's model calls this is, from 1. The recorder's retries of a call share its number. */
  call: number;
  /** From 1. The caller saw only the last attempt of a call. */
  attempt: number;
  /** The caller's own name for the call, such as a role. */
  label?: string;
  wire: Wire;
  /** Set if this is no call for a reply. `wire` then says only whose API it is. */
  resource?: Resource;
  request: { path: string; body: string };
  /** `null` if no status line arrived. */
  response: {
    status: number;
    headers: Record<string, string>;
    body: string;
    /** The bytes, only where they are not valid UTF-8 and `body` therefore cannot give them back. */
    base64?: string;
  } | null;
  /** Why the transport did not finish. `abandoned` means that the caller hung up. */
  failure?: { kind: 'unreachable' | 'reset' | 'stalled' | 'too_large' | 'abandoned'; message: string };
  /** `rewritten` is a reply that the caller's `inject` wrote. */
  injected?: Fault | 'rewritten';
  /** The reply is another run's, given again. Nothing was paid for it. */
  reused?: true;
  /** The response as it was before mustfail changed it. */
  original?: NonNullable<Exchange['response']>;
  /** Set if a key was replaced by a marker anywhere in this exchange. */
  redacted?: true;
  durationMs: number;
}

export interface ToolDescription {
  name: string;
  description: string;
  /** A JSON Schema for an object. */
  parameters: JsonObject;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As sent, which is not always JSON. */
  arguments: string;
}

export type Message =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; toolCalls: ToolCall[] }
  | { role: 'tool'; callId: string; text: string };

/** A request, read the same way whatever its wire format. */
export interface ModelRequest {
  model: string;
  messages: Message[];
  tools: ToolDescription[];
  stream: boolean;
  maxTokens: number | null;
}

/** `cached` is part of `input`, and `reasoning` part of `output`, on every wire format. */
export interface Usage {
  input: number;
  output: number;
  cached: number;
  reasoning: number;
  /** The part of `input` that was written to a cache, where the provider charges for that. */
  cacheWrite?: number;
  /** How much of `output` and of `reasoning` the provider showed only in its total. */
  unlisted?: { output: number; reasoning: number };
}

/** `length` is the output cap, `cut_off` a reply that stopped arriving, `failed` an error in place of a reply. */
export type StopReason = 'end' | 'tool_calls' | 'refusal' | 'length' | 'cut_off' | 'failed';

/** A reply, read the same way whatever its wire format. */
export interface ModelReply {
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
  stop: StopReason;
  usage: Usage | null;
  /** The provider's own figure in US dollars, if it sent one. */
  reportedCost: number | null;
  error: string | null;
}

/** US dollars for a million tokens, by model name. */
export type Prices = Record<string, { input: number; output: number; cached?: number; cacheWrite?: number }>;

/** What the scripted model says. It decides from the request alone. */
export type Script = (request: ModelRequest) => {
  text?: string;
  toolCalls?: { name: string; arguments?: Json }[];
  stop?: 'length' | 'refusal';
};

/** Whose variables and wire formats a key goes by. */
export type Maker = 'openai' | 'anthropic';

/** A real endpoint. */
export interface Endpoint {
  /** With or without `/v1`. Without one, each wire format goes to its maker's hosted API. */
  baseUrl?: string;
  keys?: Partial<Record<Maker, string>>;
  /**
   * Of keys that were found in the environment. A withheld one is another provider's, and is not among `keys`. An
   * unconfirmed one may be, so it is sent only once the endpoint is seen to be of its maker's kind.
   */
  doubts?: Partial<Record<Maker, 'withheld' | 'unconfirmed'>>;
}

/** How a model is called. */
export interface ModelSettings {
  /** By default the endpoint is asked which it speaks. */
  wire?: Wire;
  /** Fields of every request, such as `{ temperature: 0 }`. They take the place of the caller's own. */
  params?: JsonObject;
}

/** A model as a program names it. */
export interface ModelAddress extends ModelSettings {
  name: string;
  /** As you would give it to an SDK. By default `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL`, or else the hosted API. */
  baseUrl?: string;
  /** By default `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`. */
  apiKey?: string;
}

export interface RecorderOptions {
  /** Without one, every channel must bring a script or a recording. */
  endpoint?: Endpoint;
  /** A free one by default. */
  port?: number;
  /** How many times one call is sent before its failure goes to the caller. */
  maxAttempts?: number;
  /** How long the upstream may stay silent, before its headers or between chunks. */
  stallMs?: number;
  /** Awaited before every request to the endpoint: a rate limit shared with other processes. */
  throttle?: { acquire(signal: AbortSignal): Promise<void>; pause(ms: number): void };
}

export interface ChannelOptions extends Pick<ModelSettings, 'params'> {
  /** Answer from the scripted model. */
  script?: Script;
  /** Answer from these exchanges, by position. */
  replay?: readonly Exchange[];
  /** On replay, gives a request's body as an earlier release would have sent it, which then matches too. */
  asEarlier?: (body: JsonObject) => JsonObject;
  /** Also take requests for embeddings, for moderation and for the list of models. */
  resources?: boolean;
  /** Told of each request that got a 404 for its method and path. */
  onUnsupported?: (request: string) => void;
  /** Asked once a call; a fault, or what a script says, takes the upstream's place. */
  inject?: () => Fault | Script | undefined;
  /** Gets each call first, and may answer it itself or hand it on to the script, the recording or the endpoint. */
  intercept?: (call: Call, next: Answerer) => Promise<void>;
  /** Called as each exchange ends, before its caller sees the end of the reply. */
  onExchange?: (exchange: Exchange) => void;
  /**
   * Also take callers that lack a token, and forward them with their own key, never the endpoint's.
   * The newest open channel that asks for this gets them.
   */
  guests?: boolean;
  /** `false` leaves `exchanges` empty, for a long recording that `onExchange` stores. */
  keep?: boolean;
}

/** A model call as it reaches a channel. */
export interface Arrival extends Pick<Exchange, 'wire' | 'resource'>, Pick<DirectCall, 'cap'> {
  label: string | undefined;
  request: Exchange['request'];
  headers: Record<string, string | string[] | undefined>;
  /** The request was past the size limit, and its body was dropped. */
  tooLarge?: boolean;
  /** The caller has no token, so it gets no key of ours. */
  guest?: boolean;
  caller: Caller;
}

/** A call in flight: what a source of answers (endpoint, script or recording) works with. */
export interface Call extends Arrival {
  number: number;
  /** Aborts when the caller hangs up or the channel closes. */
  signal: AbortSignal;
  record(exchange: Exchange): void;
  /** Says that no later call can succeed. */
  fail(error: Error): void;
}

/** Answers a call, recording each attempt before the caller sees the end of the reply. */
export type Answerer = (call: Call) => Promise<void> | void;

/** Whoever waits for a reply. */
export interface Caller {
  start(status: number, headers: Record<string, string | string[] | number | undefined>): void;
  write(bytes: Uint8Array): void;
  end(bytes?: Uint8Array): void;
  /** Breaks the connection after what was written, so that a cut-off reply cannot pass for a whole one. */
  cut(): void;
}

/** A model call made from the recorder's own process. */
export interface DirectCall {
  wire: Wire;
  body: string;
  /** Lets the recorder rename the body's output cap as the endpoint asks and, with `grows`, raise it for reasoning. */
  cap?: 'fixed' | 'grows';
  label?: string;
  signal?: AbortSignal;
}

/** One run's way through the recorder. */
export interface Channel {
  /** What an SDK of each wire format takes as its base URL. */
  baseUrls: Record<Wire, string>;
  /** What the caller gives as its API key. It is good for this channel only, until it closes. */
  token: string;
  exchanges: readonly Exchange[];
  /**
   * Set once no later call can succeed: an `endpoint` error for a refused key, an unknown model or a dead endpoint,
   * or a `replay` error that shows how a request differs.
   */
  readonly fatal: Error | undefined;
  /** Makes a call without a socket, and gives its attempts in order. */
  send(call: DirectCall): Promise<Exchange[]>;
  /** Ends calls in flight, which are recorded as abandoned, and revokes the token. */
  close(): Promise<void>;
}

/** A channel as the recorder's own process uses it. */
export type DirectChannel = Pick<Channel, 'exchanges' | 'fatal' | 'send' | 'close'>;

export interface Recorder {
  port: number;
  open(options?: ChannelOptions): Channel;
  close(): Promise<void>;
}

export interface Question {
  system?: string;
  prompt: string;
  /** Recorded with the call. */
  label?: string;
  /** Another model than the default, at the same endpoint. */
  model?: string;
  maxTokens?: number;
  /** If the model spends `maxTokens` on reasoning, it is asked again with a higher cap. */
  roomToReason?: boolean;
  signal?: AbortSignal;
}

/** A model call as the recorder saw it. */
export interface ModelCall {
  label: string | null;
  request: ModelRequest;
  reply: ModelReply;
  /** `null` if the endpoint was not reached. */
  status: number | null;
  /** In US dollars, over all attempts; `null` is unpriced. */
  cost: number | null;
}

/** A model that is called directly, with no framework, through a channel. */
export interface Model {
  name: string;
  /** Never rejects for the endpoint's sake: a failure is a reply whose `stop` says so. */
  ask(question: Question): Promise<ModelCall>;
  /** Every call that the recorder has seen on the channel, whoever made it. */
  calls(): ModelCall[];
}
