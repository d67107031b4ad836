import { afterEach, expect, test, vi } from 'vitest';
import { scratch } from '../../test/cli.js';
import { endpointOf } from './endpoint.js';

const home = process.cwd();
afterEach(() => {
  process.chdir(home);
  vi.unstubAllEnvs();
});

function endpointWith({ env = {}, files = {}, baseUrl }) {
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL']) {
    vi.stubEnv(name, env[name]);
  }
  process.chdir(scratch(files));
  return endpointOf({ baseUrl });
}

test.each(['utf8', 'utf16le'])('keys come from the environment, then from a .env in %s', (encoding) => {
  const saved = '\uFEFFOPENAI_API_KEY=old\r\n# note\r\nstray words\r\nexport ANTHROPIC_API_KEY = "saved" # mine\r\n';
  const endpoint = endpointWith({ env: { OPENAI_API_KEY: 'set\n' }, files: { '.env': Buffer.from(saved, encoding) } });
  expect(endpoint).toEqual({ keys: { openai: 'set', anthropic: 'saved' } });
  expect(process.env.ANTHROPIC_API_KEY).toBeUndefined();
});

test('a local endpoint needs no key, and a folder named .env is no file of keys', () => {
  const baseUrl = 'http://localhost:8080';
  expect(endpointWith({ baseUrl, files: { '.env/pyvenv.cfg': '' } })).toEqual({ baseUrl, keys: {} });
});

test("a key set beside an SDK's base URL goes there, unless the flag says otherwise", () => {
  const env = { OPENAI_API_KEY: 'key', OPENAI_BASE_URL: 'http://localhost:1/v1' };
  expect(endpointWith({ env }).baseUrl).toBe('http://localhost:1/v1');
  expect(endpointWith({ env, baseUrl: 'http://localhost:2' }).baseUrl).toBe('http://localhost:2');
});

test.each([
  [{}, 'There is no endpoint'],
  [{ baseUrl: 'localhost:8080' }, 'is not an HTTP address'],
  [{ baseUrl: 'http://me:secret@localhost' }, 'holds a user or password'],
  [{ env: { OPENAI_API_KEY: 'secret\nmore' } }, 'Copy the key again'],
  [{ env: { OPENAI_BASE_URL: 'http://localhost', ANTHROPIC_API_KEY: 'secret' } }, 'two endpoints'],
])('%j is a usage error that shows no key', (given, message) => {
  expect(() => endpointWith(given)).toThrow(message);
  expect(() => endpointWith(given)).toThrow(
    expect.objectContaining({ code: 'usage', message: expect.not.stringContaining('secret') }),
  );
});
