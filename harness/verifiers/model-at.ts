import type { Endpoint, Model } from '../../recorder/types.js';
import { MustfailError } from '../base/error.js';

const limits = { maxAttempts: 6, stallMs: 120_000 };

export interface ModelAddress {
  name: string;
  /** As you would give it to an SDK. Without one, the maker's hosted API. */
  baseUrl?: string;
  /** By default `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`. */
  apiKey?: string;
}

type Asker = Pick<Model, 'ask'>;

/** A model that connects on its first question, and again after a failure to connect. */
export function modelAt(address: ModelAddress): Asker {
  const endpoint = endpointAt(address);
  let connection: Promise<Asker> | undefined;
  return {
    async ask(question) {
      connection ??= connect(address.name, endpoint).catch((error) => {
        connection = undefined;
        throw error;
      });
      return (await connection).ask(question);
    },
  };
}

/** The recorder without its server: nothing listens, so nothing keeps the process alive. */
async function connect(name: string, endpoint: Endpoint): Promise<Asker> {
  const [{ createLine }, { createModel }, { createUpstream }, { spokenWires }] = await Promise.all([
    import('../../recorder/channel.js'),
    import('../../recorder/model.js'),
    import('../../recorder/upstream/upstream.js'),
    import('../../recorder/wires.js'),
  ]);
  const [wire = 'chat'] = await spokenWires(endpoint, name);
  const { forward } = createUpstream({ endpoint, ...limits });
  return createModel(createLine({ keep: false }, forward, limits.stallMs), { name, wire });
}

export function endpointAt(address: ModelAddress): Endpoint {
  if (typeof address?.name !== 'string' || address.name === '') {
    throw new MustfailError('usage', 'Give the model as { name, baseUrl?, apiKey? }.');
  }
  const { baseUrl, apiKey } = address;
  const keys = { openai: apiKey ?? process.env.OPENAI_API_KEY, anthropic: apiKey ?? process.env.ANTHROPIC_API_KEY };
  if (baseUrl === undefined && !keys.openai && !keys.anthropic) {
    throw new MustfailError('usage', "Give the model a baseUrl or an apiKey, or set its maker's key variable.");
  }
  if (baseUrl !== undefined && !(URL.canParse(baseUrl) && /^https?:\/\//i.test(baseUrl))) {
    throw new MustfailError('usage', "The model's baseUrl must begin with http:// or https://.");
  }
  return { baseUrl, keys };
}
