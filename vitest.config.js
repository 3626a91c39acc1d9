import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    setupFiles: ['test/support/setup.js'],
    // Windows share one display and one keyboard focus.
    fileParallelism: false,
    execArgv: ['--disable-warning=ExperimentalWarning'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: Number(process.env.PATIENCE_MS ?? 20_000), interval: 40 } },
  },
});
