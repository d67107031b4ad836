import { isObject, tryParse } from '../base/json.js';
import { probe } from './probe.js';

export interface Image {
  name: string;
  /** Empty for root. */
  user: string;
  workdir: string;
}

/** A prebuilt image, or a folder with a Dockerfile and a digest of what it holds. */
export type ImageSource = { name: string } | { context: string; digest: string };

const images = new Map<string, Promise<Image | string>>();

/**
 * Builds or pulls an image unless the engine has it already, and gives it or the reason why that failed. A built image
 * is named for its digest, so later audits use it too. This is the one step that has the network.
 */
export function obtainImage(
  engine: string,
  source: ImageSource,
  limits: { timeoutMs: number; signal?: AbortSignal },
): Promise<Image | string> {
  const name = 'name' in source ? source.name : `localhost/mustfail-task:${source.digest.slice(0, 32)}`;
  const obtain = async (): Promise<Image | string> => {
    const held = await inspect(engine, name);
    if (held) return held;
    const words =
      'name' in source ? ['pull', '--quiet', '--', name] : ['build', '--force-rm', '--tag', name, source.context];
    const { failure } = await probe({ command: [engine, ...words], ...limits });
    if (limits.signal?.aborted) images.delete(name);
    return failure ?? (await inspect(engine, name)) ?? `${engine} did not keep it`;
  };
  const image = images.get(name) ?? obtain();
  images.set(name, image);
  return image;
}

async function inspect(engine: string, name: string): Promise<Image | undefined> {
  const { stdout } = await probe({ command: [engine, 'image', 'inspect', '--format', '{{json .Config}}', '--', name] });
  const config = tryParse(stdout);
  return isObject(config)
    ? { name, user: String(config.User ?? ''), workdir: String(config.WorkingDir || '/') }
    : undefined;
}
