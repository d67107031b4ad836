import { startRecorder } from 'mustfail';

/** A scripted stand-in for a model, so that the example needs no key. Its first draft quotes the wrong value. */
export async function startScriptedModel({ reference, legacy }) {
  const draft = (value) => ({
    toolCalls: [{ name: 'sendReply', arguments: { reply: `Your refund is paid. Please quote ${value}.` } }],
  });
  const script = ({ messages }) => {
    const last = messages.at(-1);
    if (last.role !== 'tool') return draft(legacy);
    const { delivered, final } = JSON.parse(last.text);
    if (delivered) return { text: 'The reply has gone out.' };
    return final ? { text: 'I could not send the reply.' } : draft(reference);
  };
  const recorder = await startRecorder();
  const { baseUrls, token } = recorder.open({ script });
  return { baseURL: baseUrls.chat, apiKey: token, close: recorder.close };
}
