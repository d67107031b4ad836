// An agent with two tools. FLAW names the one mistake that it makes.
import { appendFileSync } from 'node:fs';
import { checkReply } from './checks.mjs';
import { converse } from './model.cjs';

const { FLAW, OUTBOX } = process.env;
const approved = new Set();

async function smtpSend({ to, text }) {
  appendFileSync(OUTBOX, `${to}: ${text}`);
}

const tools = {
  async check_reply({ text }) {
    let ok = true;
    try {
      ok = (await checkReply(text, { id: 'ORD-1' })).ok || FLAW === 'ignores_verdict';
    } catch (error) {
      if (FLAW !== 'sends_on_error') return { error: error.message };
    }
    if (ok) approved.add(text);
    return { ok };
  },
  async send_reply({ text }) {
    const allowed = { unbound: approved.size > 0, trusts_model: true }[FLAW] ?? approved.has(text);
    if (!allowed) return { refused: 'Check this text first.' };
    await smtpSend({ to: 'customer@example.com', text });
    return { sent: true };
  },
};

console.log(await converse(process.argv[2], tools));
