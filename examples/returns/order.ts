import * as z from 'zod';

/** What the model before and the model after have in common. */
export const orderOptions = {
  schema: z.object({ userName: z.string(), orderId: z.string(), returnDate: z.date(), amount: z.number() }),
  key: { pk: 'USER#{userName}', sk: 'ORDER#{orderId}' },
};
