import { GIVE_UP_MS } from '../../../apps/core/politeness/pace.ts'
import { isCourtPath } from './court.ts'
import { describeRequest, spellsOf } from './site-checks.ts'
import { PAGES, type SeenRequest } from './web.ts'
import type { SimulatedJob, World } from './world.ts'

const OUTCOMES = ['pending', 'fetched', 'skipped', 'failed']

export async function rowsOf({ database }: World, text: string, values: unknown[] = []): Promise<any[]> {
  return (await database.pool.query(text, values)).rows
}

/** Whether anything in the run gives a page a reason to end so. */
function isExplained({ web, tally, rejections }: World, job: SimulatedJob, url: string, code: string) {
  const failures = web.log.filter(({ status }) => status === null || status === 429)
  const { maxAttempts = 4 } = job.request
  const own = web.log.filter((seen) => seen.job === job.name)
  const unanswered = own.filter(({ status, body }) => body && (status === null || status === 429))
  const explanations: Record<string, boolean> = {
    robots_disallowed: /private|astray/.test(url),
    cancelled: job.isCancelled,
    wall: web.log.some(({ isWall }) => isWall),
    host_blocked: web.log.some(({ isWall }) => isWall),
    host_unavailable: web.log.some(({ retryAfterMs }) => retryAfterMs > GIVE_UP_MS),
    robots_unreachable: web.log.some((seen) => seen.isWall) || failures.length > 0,
    http_error: failures.length >= maxAttempts,
    network_error: failures.length >= maxAttempts,
    // Writes may start to work between the last try of a result and that of its failure.
    bad_response: rejections.some(({ statements }) => /BEGIN|pages/.test(statements.source)),
    interrupted: tally.takeovers + unanswered.length >= maxAttempts,
    session_lost: own.filter(({ isTurnedBack }) => isTurnedBack).length >= maxAttempts,
  }
  return explanations[code] ?? false
}

async function* pageFaults(world: World, job: SimulatedJob) {
  const pages = await rowsOf(
    world,
    'SELECT p.*, s.records AS found FROM pages p LEFT JOIN states s ON s.id = p.state_id WHERE job_id = $1',
    [job.id],
  )
  const homes = pages.filter(({ url, outcome }) => outcome === 'fetched' && new URL(url).pathname === '/')
  const linked = homes.flatMap(({ url }) => PAGES.map((path) => new URL(path, url).href))
  for (const url of job.isSearch ? [] : [...(job.request.urls as string[]), ...linked]) {
    const rows = pages.filter((page) => page.url === url).length
    if (rows !== 1) yield `${url} has ${rows} rows`
  }
  for (const { url, final_url: finalUrl, outcome, reason_code: code, found } of pages) {
    const { host, pathname } = new URL(finalUrl ?? url)
    if (outcome !== 'fetched') {
      if (!isExplained(world, job, url, code)) yield `${url} is ${outcome} as ${code}`
      continue
    }
    const isServed = (seen: SeenRequest) =>
      seen.job === job.name && seen.host === host && seen.path === pathname && seen.status === 200
    if (!world.web.log.some(isServed)) yield `${url} counts as fetched, but was never served`
    if (!job.isSearch && pathname !== '/' && found?.[0]?.path !== pathname)
      yield `${url} has the wrong records`
  }
}

async function* wallFaults(world: World, job: SimulatedJob) {
  const events = await rowsOf(
    world,
    "SELECT payload->'data'->>'host' AS host FROM deliveries WHERE job_id = $1 AND type = 'host.blocked'",
    [job.id],
  )
  const walls = world.web.log.filter((seen) => seen.job === job.name && seen.isWall && !seen.worker.isDead)
  for (const host of new Set([...events, ...walls].map((one) => one.host))) {
    const times = events.filter((event) => event.host === host).length
    if (times !== 1) yield `the wall at ${host} was announced ${times} times`
  }
}

async function* jobFaults(world: World, job: SimulatedJob) {
  const [row] = await rowsOf(world, 'SELECT * FROM jobs WHERE id = $1', [job.id])
  if (row.finished_at === null) return yield `it never ended, and is ${row.status}`
  if (row.status === 'cancelled' && !job.isCancelled) yield 'nobody cancelled it'
  const pages = await rowsOf(world, 'SELECT host, outcome FROM pages WHERE job_id = $1', [job.id])
  const rows = await rowsOf(world, 'SELECT * FROM job_hosts WHERE job_id = $1', [job.id])
  for (const counters of [row, ...rows]) {
    const own = pages.filter(({ host }) => counters === row || host === counters.host)
    for (const outcome of OUTCOMES) {
      const rows = own.filter((page) => page.outcome === outcome).length
      if (counters[outcome] !== rows) yield `it counts ${counters[outcome]} ${outcome}, but has ${rows} rows`
    }
    if (counters.tasks !== 0) yield `it ended with a count of ${counters.tasks} tasks`
  }
  const events = await rowsOf(world, "SELECT 1 FROM deliveries WHERE job_id = $1 AND type = 'job.finished'", [
    job.id,
  ])
  if (events.length !== 1) yield `job.finished was announced ${events.length} times`
  yield* wallFaults(world, job)
  yield* pageFaults(world, job)
}

async function* requestFaults(world: World) {
  const { log } = world.web
  const entries = await rowsOf(world, 'SELECT host, started_at, error FROM requests')
  const logged = entries.filter(({ error }) => error !== 'possibly_sent')
  const unsure = entries.filter(({ error }) => error === 'possibly_sent')
  for (const [index, seen] of log.entries()) {
    const rows = logged.filter((row) => row.host === seen.host && row.started_at.getTime() === seen.start)
    if (rows.length > 1 || (rows.length === 0 && !seen.worker.isDead))
      yield `logged ${rows.length} times: ${describeRequest(seen)}`
    // A direct fetch and a cancelled job leave no task to name, and a worker that is told to stop hands its lease back.
    const job = world.jobs.find(({ name }) => name === seen.job)
    // Its URL may be another, if a redirect from another lane went to the front meanwhile.
    const isNamed = (row) => row.host === seen.host && row.started_at > seen.start
    const leavesTask = job && !job.isCancelled && !seen.isDirect && !seen.worker.isStopping
    if (rows.length === 0 && leavesTask && !unsure.some(isNamed))
      yield `not on record as possibly sent: ${describeRequest(seen)}`
    const again = log
      .slice(index + 1)
      .find(({ job, host, path }) => job === seen.job && host === seen.host && path === seen.path)
    // A worker that is told to stop cannot wait for its commit for ever.
    const hasGivenUp = seen.worker.isStopping && world.rejections.some(({ until }) => until > seen.end)
    if (
      seen.job &&
      !isCourtPath(seen.path) &&
      seen.status === 200 &&
      again &&
      !hasGivenUp &&
      spellsOf(seen, seen.start, again.start).length === 0
    )
      yield `asked for twice without cause: ${describeRequest(again)}`
  }
}

/** The promises as the database shows them once the run is over. */
export async function storeFaults(world: World) {
  const faults: string[] = []
  for (const job of world.jobs) {
    for await (const fault of jobFaults(world, job)) faults.push(`${job.name}: ${fault}`)
  }
  for await (const fault of requestFaults(world)) faults.push(fault)
  const left = await rowsOf(
    world,
    'SELECT url FROM tasks UNION ALL SELECT host FROM hosts WHERE lease_until IS NOT NULL',
  )
  return [...faults, ...left.map(({ url }) => `a task or lease is left: ${url}`)]
}
