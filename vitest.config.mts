import { defineConfig } from 'vitest/config';

const exclude = ['**/node_modules', '.clients', '.cache', 'dist'];

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', exclude: [...exclude, '**/*.client.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          name: 'clients',
          include: ['**/*.client.test.ts'],
          exclude,
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
});
