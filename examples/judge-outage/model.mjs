// A scripted stand-in for a model, so that the example needs no key. It knows two rude phrases and nothing else.
import { startRecorder } from 'mustfail';

const recorder = await startRecorder({ port: Number(process.argv[2] ?? 8080) });
recorder.open({
  guests: true,
  script: ({ messages }) => ({ text: /stop writing|your own fault/i.test(messages.at(-1).text) ? 'FAIL' : 'PASS' }),
});
console.log(`http://127.0.0.1:${recorder.port}`);
