import { defineConfig } from 'vitest/config'

// These install the packed tarball, into real dsh or with npm.
const PACKED = ['test/host/*.test.ts', 'test/install/*.test.ts']
const shared = { testTimeout: 180_000, hookTimeout: 300_000 }

export default defineConfig({
  test: {
    // Reading takes every core, so files that ran side by side would only starve each other.
    fileParallelism: false,
    projects: [
      { test: { ...shared, name: 'source', include: ['test/**/*.test.ts'], exclude: [...PACKED, '**/node_modules/**'] } },
      { test: { ...shared, name: 'packed', include: PACKED, globalSetup: 'test/support/pack.ts' } },
    ],
  },
})
