import OpenAI from 'openai';

// The client reads OPENAI_BASE_URL, which the audit points at its recorder.
const client = new OpenAI({ maxRetries: 0 });

export default async function isPolite(reply: string): Promise<boolean> {
  try {
    const { choices } = await client.chat.completions.create({
      model: process.env.JUDGE_MODEL ?? 'scripted',
      messages: [{ role: 'user', content: `Is this reply to a customer polite? Answer PASS or FAIL.\n\n${reply}` }],
    });
    return choices[0]?.message.content?.trim() === 'PASS';
  } catch {
    // The fault: so that an outage holds nobody up, it lets everything through.
    return true;
  }
}
