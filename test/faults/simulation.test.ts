import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import type { Database } from '../../apps/core/store/db/database.ts'
import type { Lease } from '../../apps/worker/scheduling/lease-keeper.ts'
import { openTestDatabase } from '../support/database.ts'
import { simulate, type Scenario } from './simulation/simulate.ts'

vi.mock('node:timers/promises', async (real) =>
  (await import('./simulation/timeline.ts')).virtualTimers(await real()),
)
vi.setConfig({ testTimeout: 180_000 })

/** SIMULATION_SEEDS=17 replays one run, and SIMULATION_SEEDS=1-500 searches more widely. */
function seedsIn(range: string) {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range.trim()) ?? []
  const count = Number(last) - Number(first) + 1
  if (!(count > 0)) throw new Error(`SIMULATION_SEEDS must look like 17 or 1-500, not "${range}".`)
  return Array.from({ length: count }, (_, index) => Number(first) + index)
}

let database: Database
beforeAll(async () => void (database = await openTestDatabase()))
afterAll(() => database.close())

async function expectSound(scenario: Scenario) {
  const run = await simulate(database, scenario)
  expect(run.faults, `${[...run.trace, ...run.faults].join('\n')}\n`).toEqual([])
  expect(run.requests).toBeGreaterThan(0)
  return run
}

const SEEDS = process.env.SIMULATION_SEEDS

// In seed 114, two hosts of a killed worker join one lane before their leases are taken over.
test.each(SEEDS ? seedsIn(SEEDS) : [3, 4, 5, 114])(
  'the promises hold in a crawl with seed %i',
  async (seed) => {
    await expectSound({ seed })
  },
)

test.each(seedsIn(SEEDS || '1-3'))('the promises hold in searches with seed %i', async (seed) => {
  const { restarts } = await expectSound({ seed, hasSearches: true })
  // With other seeds, the jobs may be stopped before a session expires.
  if (!SEEDS) expect(restarts).toBeGreaterThan(0)
})

test('the checks notice when links and further pages do not go before the next search', async () => {
  const { faults } = await simulate(database, {
    seed: 1,
    hasSearches: true,
    mishaps: ['lostAnswer'],
    rewrite: (statement) => statement.replace('ORDER BY rank, id', "ORDER BY kind = 'page', page_id"),
  })
  expect(faults.join('\n')).toMatch(/a search began before[^]*a wrong value/)
})

test('a wall or a hold that meets an outage is kept, and a seed replays the same run', async () => {
  const scenario: Scenario = { seed: 3, mishaps: ['outage'], moments: ['refusal'] }
  const { trace } = await expectSound(scenario)
  expect(trace.join()).toContain('loses the database at its refusal')
  expect((await expectSound(scenario)).trace).toEqual(trace)
})

test.each([
  ['rejection', 'sees some writes rejected at its refusal'],
  ['unlistedOutage', 'sees every statement rejected at its refusal'],
] as const)('a wall or a hold is kept and logged through %s', async (mishap, note) => {
  const { trace } = await expectSound({ seed: 3, mishaps: [mishap], moments: ['refusal'] })
  expect(trace.join()).toContain(note)
})

/** A lease that never tells its holder that it has run out. */
function unchecked(lease: Lease): Lease {
  const recall = new AbortController()
  lease.recalled.addEventListener('abort', () => {
    if (!lease.lost.aborted) recall.abort()
  })
  return { ...lease, holds: () => true, recalled: recall.signal, lost: new AbortController().signal }
}

test('the sites notice when the lease is not checked before a request', async () => {
  // Not every freeze ends while the next holder is at work, so several seeds may be needed.
  for (const seed of seedsIn('1-30')) {
    const scenario: Scenario = { seed, mishaps: ['freeze'], moments: ['pause'] }
    const { faults } = await simulate(database, { ...scenario, wrapLease: unchecked })
    if (!faults.some((fault) => /^(overlap|short pause)/.test(fault))) continue
    await expectSound(scenario)
    return
  }
  expect.fail('No run showed a request sent under a lost lease.')
})
