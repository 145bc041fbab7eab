import { defineConfig } from 'vitest/config';

const exclude = ['**/node_modules', '.clients', '.cache', 'dist'];
const long = { exclude, testTimeout: 600_000, hookTimeout: 240_000 };
// Real clients do some of their work in the background, so a test gets a second try, which the report shows.
const real = { ...long, retry: 1, testTimeout: 240_000 };

export default defineConfig({
  test: {
    // Vitest leaves one core free by default, which on a machine with two doubles the time.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', exclude: [...exclude, '**/*.{slow,client,weekly,dist}.test.ts'], testTimeout: 60_000 } },
      // The unit project runs a sample of the fault tests' cases, and this one all of them.
      { test: { name: 'slow', include: ['**/*.{slow,faults}.test.ts'], env: { FAULTS: 'all' }, ...long } },
      {
        test: {
          name: 'dist',
          include: ['**/*.dist.test.ts'],
          globalSetup: 'scripts/testing/distribution/prepare.ts',
          ...long,
        },
      },
      { test: { name: 'clients', include: ['**/*.client.test.ts'], ...real } },
      { test: { name: 'weekly', include: ['**/*.weekly.test.ts'], ...real } },
      // Benchmarks that borrow the rig. No test command runs them.
      { test: { name: 'timing', include: ['benchmarks/between-requests.ts'], ...long } },
      { test: { name: 'ordinary', include: ['benchmarks/ordinary/main.ts'], ...long } },
    ],
    coverage: {
      include: ['{installer,clients,hooks,rules,statusline}/**/*.ts'],
      exclude: ['**/*.test.ts', '**/*.d.ts'],
      reporter: ['text-summary', 'html', 'json-summary'],
      reportsDirectory: '.cache/coverage',
    },
  },
});
