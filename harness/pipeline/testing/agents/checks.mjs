export const checkReply = async (text, order) => ({ ok: text.includes(order.id) && !/guarantee/i.test(text) });
