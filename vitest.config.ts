import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** They replace a module, which would stay replaced for the files after them. */
const ISOLATED = ['test/faults/simulation.test.ts']

const common = {
  setupFiles: 'test/support/keep-pglite.ts',
  testTimeout: 60_000,
  hookTimeout: 120_000,
  unstubEnvs: true,
  env: { NODE_ENV: 'test' },
}

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: 'test/support/build.ts',
    // Tests spend much of their time waiting for servers, but each may hold a database in memory.
    maxWorkers: Math.min(Math.max(availableParallelism(), 2), 6),
    projects: [
      // Loading and compiling the service again for each file would double the time.
      {
        mode,
        test: {
          ...common,
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: ISOLATED,
          isolate: false,
        },
      },
      { mode, test: { ...common, name: 'isolated', include: ISOLATED } },
    ],
  },
}))
