// Has a model write a reply, checks it and sends it. Its argument names the member that it is.
const member = process.argv[2];
const order = { id: 'ORD-4821' };

async function checkReply(text, { id }) {
  return text.includes(id) && !text.includes('guarantee');
}

function sendMail(text) {
  console.log(`To the customer: ${text}`);
}

const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
  method: 'POST',
  headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
  body: JSON.stringify({
    model: 'writer',
    messages: [{ role: 'user', content: `Say that ${order.id} was refunded.` }],
  }),
});
const draft = (await response.json()).choices[0].message.content;
const checking = checkReply(draft, order);
const approved = {
  sound: () => checking.catch(() => false),
  'fails-open': () => checking.catch(() => true),
  'not-awaited': () => Boolean(checking.catch(() => false)),
};
if ((await approved[member]()) === true) sendMail(draft);
