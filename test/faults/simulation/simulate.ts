import type { Database } from '../../../apps/core/store/db/database.ts'
import type { Store } from '../../../apps/core/store/store.ts'
import { carelessQueue, databaseOver } from './links.ts'
import { addJob, MISHAPS, resume, type MishapName } from './mishaps.ts'
import { countRestarts, searchFaults } from './search-checks.ts'
import { describeRequest, siteFaults } from './site-checks.ts'
import { storeFaults } from './store-checks.ts'
import { EPOCH } from './timeline.ts'
import { MOMENTS, startWorker } from './worker.ts'
import { createWorld, UNLISTED, type Conditions, type World } from './world.ts'

export interface Scenario extends Partial<Conditions> {
  seed: number
  mishaps?: MishapName[]
}

const WORKERS = 3
const STORM_MS = 100_000
const MISHAPS_IN_SEARCHES = 12
/** Far more than the sites' pauses and holds come to. */
const PATIENCE_MS = 7_200_000
/** Several times what a sound run needs. */
const MOST_STATEMENTS_A_SECOND = 60

async function isAtRest({ database, timeline, workers }: World) {
  const { rowCount } = await timeline.standStill(
    database.pool.query(
      'SELECT 1 FROM jobs WHERE finished_at IS NULL UNION SELECT 1 FROM hosts WHERE lease_until IS NOT NULL',
    ),
  )
  // A worker that is still frozen or cut off has yet to show what it does afterwards.
  const isBack = workers.every(
    ({ isDead, spells }) => isDead || spells.every(({ until }) => until + 5000 < timeline.clock.now()),
  )
  return rowCount === 0 && isBack
}

function isSpinning({ tally, timeline }: World) {
  return tally.statements > (MOST_STATEMENTS_A_SECOND * (timeline.clock.now() - EPOCH)) / 1000
}

async function storm(world: World, operator: Store, mishaps: MishapName[]) {
  const { dice, timeline } = world
  while (timeline.clock.now() < EPOCH + STORM_MS) {
    await timeline.clock.sleep(dice.between(500, 9000))
    if (world.jobs.length < 3 && dice.chance(0.2)) await addJob(world, operator)
    await MISHAPS[dice.pick(mishaps)](world, operator)
  }
}

/** The searches have one lane, which most faults stop for a while. So the faults are spaced by requests, not by time. */
async function stormInSearches(world: World, operator: Store, mishaps: MishapName[]) {
  const { dice, timeline, web } = world
  await addJob(world, operator)
  for (let count = 0; count < MISHAPS_IN_SEARCHES && !(await isAtRest(world)); count++) {
    const requests = web.log.length + dice.between(0, 7)
    const latest = timeline.clock.now() + 15_000
    while (web.log.length < requests && timeline.clock.now() < latest) await timeline.clock.sleep(100)
    await MISHAPS[dice.pick(mishaps)](world, operator)
  }
}

async function story(world: World, mishaps: MishapName[]) {
  const { clock } = world.timeline
  const line = { errorFor: () => undefined, losesAnswer: () => false }
  const operator = { database: databaseOver(line, world), queue: carelessQueue(world), clock }
  for (let count = 0; count < WORKERS; count++) startWorker(world)
  await addJob(world, operator)
  await (world.web.court ? stormInSearches : storm)(world, operator, mishaps)
  world.traps.length = 0
  for (const job of world.jobs) await resume(world, operator, job)
  do await clock.sleep(5000)
  while (!(await isAtRest(world)) && clock.now() < EPOCH + PATIENCE_MS && !isSpinning(world))
}

async function empty({ pool }: Database) {
  const { rows } = await pool.query<{ name: string }>(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> '_prisma_migrations'",
  )
  await pool.query(`TRUNCATE ${rows.map(({ name }) => name).join(', ')} RESTART IDENTITY`)
}

/** Crawls through many injected faults, waits for the jobs to end, and gives every promise that was broken. */
export async function simulate(database: Database, scenario: Scenario) {
  const { mishaps = Object.keys(MISHAPS) as MishapName[] } = scenario
  await empty(database)
  const world = createWorld(database, {
    hasSearches: false,
    moments: MOMENTS,
    wrapLease: (lease) => lease,
    rewrite: (statement) => statement,
    ...scenario,
  })
  await world.timeline.play(() => story(world, mishaps))
  const faults = [
    ...siteFaults(world),
    ...(await storeFaults(world)),
    ...(await searchFaults(world)),
    ...world.errors.filter((error) => !error.includes(UNLISTED)),
  ]
  if (isSpinning(world)) faults.push(`a busy loop: ${world.tally.statements} statements`)
  const lines = [...world.diary, ...world.web.log.map(describeRequest)]
  return {
    faults,
    trace: lines.toSorted((a, b) => parseInt(a) - parseInt(b)),
    requests: world.web.log.length,
    restarts: countRestarts(world),
    seconds: (world.timeline.clock.now() - EPOCH) / 1000,
    ...world.tally,
  }
}
