import { expect, test } from 'vitest';
import { KEY, recorderFor } from '../../recorder/testing/endpoint.js';
import { mustfail, scratch } from '../../test/cli.js';

const python = process.env.MUSTFAIL_PYTHON ?? 'python3';

const agent = `
from openai import OpenAI

client = OpenAI()
ask = dict(model="m", messages=[{"role": "user", "content": "Hello"}])
print(client.chat.completions.create(**ask).choices[0].message.content)
with client.chat.completions.stream(**ask) as stream:
    print(stream.get_final_completion().choices[0].message.content)
print(client.responses.create(model="m", input="Hello").output_text)
with client.responses.stream(model="m", input="Hello") as stream:
    print(stream.get_final_response().output_text)
`;

test("Python's openai client records, and replays with the endpoint stopped", async () => {
  const upstream = await recorderFor();
  let count = 0;
  const { baseUrls, token } = upstream.open({ script: () => ({ text: `answer ${++count} 📦` }) });
  const cwd = scratch({ 'agent.py': agent });
  const record = (flags, key) =>
    mustfail(['record', ...flags, '--', python, 'agent.py'], { cwd, env: { OPENAI_API_KEY: key, PYTHONUTF8: '1' } });
  const answered = { code: 0, stdout: [1, 2, 3, 4].map((number) => `answer ${number} 📦\n`).join('') };

  expect(await record(['--base-url', baseUrls.chat, '--out', 'calls'], token)).toMatchObject(answered);
  await upstream.close();
  expect(await record(['--replay', 'calls'], KEY)).toMatchObject(answered);
});
