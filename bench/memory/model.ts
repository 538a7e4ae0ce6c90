import { defineTable } from 'keyweave';
import * as z from 'zod';

export const readings = defineTable('readings');

export const Reading = readings.entity('Reading', {
  schema: z.object({ sensor: z.int(), number: z.int(), takenAt: z.date(), note: z.string() }),
  key: { pk: 'SENSOR#{sensor}', sk: 'READING#{number}' },
});
