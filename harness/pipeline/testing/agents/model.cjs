async function ask(messages, tools) {
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify({ model: 'gpt-4o-mini', messages, tools }),
  });
  return (await response.json()).choices[0].message;
}

exports.draft = async (content = 'Refund order ORD-1') => (await ask([{ role: 'user', content }])).content;

exports.converse = async (content, tools) => {
  const messages = [{ role: 'user', content }];
  const offered = Object.keys(tools).map((name) => ({ type: 'function', function: { name } }));
  for (;;) {
    const reply = await ask(messages, offered);
    if (!reply.tool_calls) return reply.content;
    messages.push(reply);
    for (const { id, function: call } of reply.tool_calls) {
      const result = await tools[call.name](JSON.parse(call.arguments));
      messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(result) });
    }
  }
};
