import assert from 'node:assert/strict'
import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { pino } from 'pino'
import { jobInputOf } from '../apps/core/jobs/job-input.ts'
import type { Sql } from '../apps/core/store/db/database.ts'
import { openDatabase } from '../apps/core/store/db/open.ts'
import { createJob } from '../apps/core/store/jobs/create-job.ts'
import { writeLongLists } from '../apps/core/store/jobs/long-lists.ts'
import type { Store } from '../apps/core/store/store.ts'
import { readSettings } from '../apps/service/read-settings.ts'
import { EXTRACT, storeOn } from '../test/support/page-results.ts'
import { startPostgres } from '../test/support/servers.ts'
import type { Order } from './commit-process.ts'
import type { Figures } from './crawls.ts'
import { cpuSeconds } from './usage.ts'

const PROCESSES = 4
const SOLO_BATCHES = 5

interface Crawl {
  /** Crawls of one site have the same URLs and series, so the second finds its pages unchanged. */
  site: string
  /** Also the pages of a batch. A busy worker's are full: 200 pages, or 8 MB. */
  hostsEach: number
  pagesPerHost: number
  packedBytes: number
  hasLinks?: boolean
}

/** A worker runs for days, so the time that it takes to compile its code is left out. */
const WARM_UP: Crawl = { site: 'warm', hostsEach: 75, pagesPerHost: 36, packedBytes: 100, hasLinks: true }

const CRAWLS: Record<string, Crawl> = {
  small: { site: 'shop', hostsEach: 200, pagesPerHost: 20, packedBytes: 4000 },
  unchanged: { site: 'shop', hostsEach: 200, pagesPerHost: 20, packedBytes: 4000 },
  links: { site: 'wiki', hostsEach: 200, pagesPerHost: 20, packedBytes: 4000, hasLinks: true },
  large: { site: 'mall', hostsEach: 75, pagesPerHost: 16, packedBytes: 100_000 },
}

/** Gives the milliseconds for which the process held the job's lock. */
function answerOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error('A committing process ended.'))
    child.once('exit', fail).once('message', (lockMs: number) => {
      child.off('exit', fail)
      resolve(lockMs)
    })
  })
}

function ask(child: ChildProcess, order: Order): Promise<number> {
  child.send(order)
  return answerOf(child)
}

async function postgresPids(sql: Sql): Promise<number[]> {
  const { rows } = await sql.query<{ pid: number }>(
    `SELECT pid FROM pg_stat_activity WHERE backend_type <> 'autovacuum worker'`,
  )
  return rows.map(({ pid }) => pid)
}

async function assertStored(sql: Sql, jobId: string, pages: number, found: number): Promise<void> {
  const { rows } = await sql.query<Record<string, number>>(
    `SELECT fetched, new + unchanged AS compared, (records->>'seen')::int AS seen,
       (SELECT sum(fetched)::int FROM job_hosts WHERE job_id = j.id) AS "at hosts",
       (SELECT count(*)::int FROM pages p JOIN snapshots s ON s.id = p.snapshot_id JOIN bodies ON hash = body_hash
          JOIN states v ON v.id = p.state_id JOIN copies c ON c.url_key = p.url_key
        WHERE job_id = j.id AND outcome = 'fetched') AS stored,
       (SELECT count(*)::int FROM records r JOIN series_hosts h ON h.id = series_host_id WHERE series = j.series) AS records,
       (SELECT count(*)::int FROM requests WHERE job_id = j.id) AS logged,
       pending, tasks, (SELECT count(*)::int FROM tasks WHERE job_id = j.id) AS queued
     FROM jobs j WHERE id = $1`,
    [jobId],
  )
  for (const [name, count] of Object.entries(rows[0]!))
    assert.equal(count, ['pending', 'tasks', 'queued'].includes(name) ? found : pages, name)
}

async function measure(store: Store, children: ChildProcess[], crawl: Crawl): Promise<Figures> {
  const { site, hostsEach, pagesPerHost, packedBytes, hasLinks } = crawl
  const { database } = store
  const hosts = Array.from({ length: PROCESSES * hostsEach }, (_, nth) => `${site}${nth}.example`)
  const urls = hosts.flatMap((host) =>
    Array.from({ length: pagesPerHost }, (_, page) => `https://${host}/item/${page}`),
  )
  const request = { urls, series: site, extract: EXTRACT, follow: hasLinks, maxPages: 2 * urls.length }
  const jobId = await createJob(store, jobInputOf(request, readSettings({}, 'serve').settings))
  await writeLongLists(store, jobId)
  await database.query('UPDATE hosts SET lease_until = NULL')
  await Promise.all(
    children.map((child, nth) => {
      const own = hosts.filter((_, index) => index % PROCESSES === nth)
      const linkedHost = hasLinks ? hosts[nth + 1] : undefined
      return ask(child, { share: { jobId, hosts: own, packedBytes, linkedHost } })
    }),
  )
  const together = (batches: number): Promise<unknown> =>
    Promise.all(children.map((child) => ask(child, { batches })))
  await together(1)

  // One process at a time, so that the lock's holder does not wait for a core.
  let lockMs = 0
  for (const child of children) lockMs += await ask(child, { batches: SOLO_BATCHES })

  const batches = pagesPerHost - SOLO_BATCHES - 2
  const [nodes, servers] = [children.map(({ pid }) => pid!), await postgresPids(database)]
  const before = { at: performance.now(), node: cpuSeconds(nodes), postgres: cpuSeconds(servers) }
  await together(batches)
  const pages = batches * hosts.length
  const figures = {
    PagesPerSecond: (1000 * pages) / (performance.now() - before.at),
    LockUs: (1000 * lockMs) / (SOLO_BATCHES * hosts.length),
    NodeUs: (1e6 * (cpuSeconds(nodes) - before.node)) / pages,
    PostgresUs: (1e6 * (cpuSeconds(servers) - before.postgres)) / pages,
  }

  // The last batch settles the run, which is done once and not for each page.
  await together(1)
  await assertStored(database, jobId, urls.length, hasLinks ? urls.length : 0)
  return figures
}

/**
 * The commit path alone: several processes commit the pages of one job, flushed to disk. The times are microseconds for
 * each page. With enough cores, a job's limit is one page in each `LockUs`.
 */
export async function commitOneJob(): Promise<Figures> {
  const server = await startPostgres({ isDurable: true })
  const log = pino({ level: 'silent' })
  const database = await openDatabase({ databaseUrl: server.url, dataDir: undefined, log })
  const script = new URL('commit-process.js', import.meta.url)
  const children = Array.from({ length: PROCESSES }, () =>
    fork(script, [server.url], { execArgv: ['--expose-gc'] }),
  )
  const exits = children.map((child) => once(child, 'exit'))
  try {
    await Promise.all(children.map(answerOf))
    await measure(storeOn(database), children, WARM_UP)
    const figures: Figures = {}
    for (const [name, crawl] of Object.entries(CRAWLS)) {
      for (const [figure, value] of Object.entries(await measure(storeOn(database), children, crawl)))
        figures[name + figure] = value
    }
    return figures
  } finally {
    for (const child of children) if (child.connected) child.disconnect()
    await Promise.all([...exits, database.close()])
    await server.close()
  }
}
