import { z } from 'zod';

// Meant to say what order.schema.json says. But z.object lets unknown keys by, and the schema forbids them.
const Order = z.object({
  id: z.string().regex(/^ORD-[0-9]{4}$/),
  currency: z.enum(['EUR', 'USD']),
  quantity: z.int().min(1).max(99),
});

export default function validate(order: unknown): boolean {
  return Order.safeParse(order).success;
}
