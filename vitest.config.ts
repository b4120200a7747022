import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { NODE_FLAGS } from './test/support/node-flags.ts'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Tests spend much of their time waiting for servers, but each may hold a database in memory.
    maxWorkers: Math.min(Math.max(availableParallelism(), 2), 6),
    execArgv: NODE_FLAGS,
    env: { NODE_ENV: 'test' },
  },
})
