import { defineConfig } from 'keyweave';

export default defineConfig({ model: './model.ts', out: './db.gen.ts' });
