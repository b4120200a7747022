import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import { jobInputOf, type JobRequest } from '../../../apps/core/jobs/job-input.ts'
import type { TaskCommit } from '../../../apps/core/jobs/task-commit.ts'
import { keyOf } from '../../../apps/core/keys.ts'
import { knownPages } from '../../../apps/core/store/commit/admit.ts'
import { commitBatch } from '../../../apps/core/store/commit/commit.ts'
import type { Database, Sql } from '../../../apps/core/store/db/database.ts'
import { openDatabase } from '../../../apps/core/store/db/open.ts'
import { isDeadlock } from '../../../apps/core/store/db/outage.ts'
import { BY_INDEX_ONLY } from '../../../apps/core/store/db/rows.ts'
import { erase } from '../../../apps/core/store/erasure/erase.ts'
import { takeLeases } from '../../../apps/core/store/hosts/leases.ts'
import { createJob } from '../../../apps/core/store/jobs/create-job.ts'
import { cancelJob, finishLargeJobs, pauseJob, resumeJob } from '../../../apps/core/store/jobs/job-control.ts'
import { loadTasks } from '../../../apps/core/store/jobs/open-work.ts'
import type { Store } from '../../../apps/core/store/store.ts'
import { readSettings } from '../../../apps/service/read-settings.ts'
import type { CrawlJob } from '../../../apps/worker/job-options.ts'
import { silentLog } from '../../support/database.ts'
import { crawlJobIn, EXTRACT, pageResult, storeOn } from '../../support/page-results.ts'
import { hasPostgres, startPostgres, type TestServer } from '../../support/servers.ts'

const WEBHOOK = { url: 'https://hooks.example/', secret: `whsec_${Buffer.alloc(24).toString('base64')}` }

let server: TestServer
let database: Database
let store: Store
const deadlocks: unknown[] = []

/** A transaction is run again after a deadlock, which would hide it. */
function noting<Given, Result>(work: (given: Given) => Promise<Result>) {
  return (given: Given) =>
    work(given).catch((error: unknown) => {
      if (isDeadlock(error)) deadlocks.push(error)
      throw error
    })
}

async function one(text: string, ...values: unknown[]) {
  return (await database.query(text, values)).rows[0]!
}

async function start(urls: string[], more: Partial<JobRequest> = {}) {
  const request = { urls, extract: EXTRACT, webhook: WEBHOOK, ...more }
  return crawlJobIn(database, await createJob(store, jobInputOf(request, readSettings({}, 'serve').settings)))
}

/** The result of the job's next page at the host, if it has one. */
async function resultAt(job: CrawlJob, host: string, linksOf = (_url: string): string[] => []) {
  const task = (await loadTasks(database, [{ jobId: job.id!, host, size: 1 }]))[0]![0]
  if (!task) return []
  const { fence, revision } = await one(
    `SELECT fence, coalesce((SELECT revision FROM series_hosts WHERE series = $2 AND host = $1), 0) AS revision
     FROM hosts WHERE host = $1`,
    host,
    job.run!.series,
  )
  return [pageResult({ job, task, host, fence, revision, packedBytes: 10, links: linksOf(task.url) })]
}

/** Starts a commit, and stops it when it has written its pages and is about to lock its jobs. */
async function stopBeforeJobLock(commits: TaskCommit[]) {
  let [hasStopped, release] = [false, () => {}]
  const released = new Promise<void>((resolve) => (release = resolve))
  const stopping = (sql: Sql): Sql => ({
    async query(text, values) {
      if (/FROM jobs .* FOR NO KEY UPDATE/.test(text)) {
        hasStopped = true
        await released
      }
      return sql.query(text, values)
    },
  })
  const sqlTransaction: Database['sqlTransaction'] = (work) =>
    store.database.sqlTransaction((sql) => work(stopping(sql)))
  const outcomes = commitBatch(storeOn({ ...database, sqlTransaction }), commits)
  await vi.waitUntil(() => hasStopped, { timeout: 8000, interval: 5 })
  return () => (release(), outcomes)
}

function untilSomeoneWaits() {
  return vi.waitUntil(() => one('SELECT 1 FROM pg_locks WHERE NOT granted'), { timeout: 8000, interval: 5 })
}

/** Checks that the job has ended once, and that its counters agree with its rows. */
async function ended({ id }: CrawlJob) {
  const job = await one('SELECT * FROM jobs WHERE id = $1', id)
  const { fetched, skipped } = job
  const rows = await one(
    `SELECT count(*) FILTER (WHERE outcome = 'fetched')::int AS fetched, count(*) FILTER (WHERE outcome = 'skipped')::int AS skipped,
            count(*)::int AS pages, (SELECT count(*)::int FROM tasks WHERE job_id = $1) AS tasks,
            (SELECT count(*)::int FROM record_versions WHERE job_id = $1 AND state = 'present') AS records,
            (SELECT count(*)::int FROM deliveries WHERE job_id = $1 AND type = 'job.finished') AS endings
     FROM pages WHERE job_id = $1`,
    id,
  )
  expect(rows).toEqual({ fetched, skipped, pages: fetched + skipped, tasks: 0, records: fetched, endings: 1 })
  const atHosts = await one(
    `SELECT sum(fetched)::int AS fetched, sum(skipped)::int AS skipped, sum(pending)::int AS pending, sum(tasks)::int AS tasks
     FROM job_hosts WHERE job_id = $1`,
    id,
  )
  expect(atHosts).toEqual({ fetched, skipped, pending: 0, tasks: 0 })
  expect(job).toMatchObject({ pending: 0, tasks: 0, admitted: fetched })
  return job
}

describe.skipIf(!hasPostgres)('commits that run at once, on Postgres', () => {
  beforeAll(async () => {
    server = await startPostgres()
    database = await openDatabase({ databaseUrl: server.url, dataDir: undefined, log: silentLog })
    store = storeOn({
      ...database,
      transaction: (work) => database.transaction(noting(work)),
      sqlTransaction: (work) => database.sqlTransaction(noting(work)),
    })
  })
  afterEach(() => expect(deadlocks.splice(0)).toEqual([]))
  afterAll(async () => {
    await database.close()
    await server.close()
  })

  test('a commit that is still writing holds up no other, and the last to arrive ends the job', async () => {
    const job = await start(['https://a1.example/', 'https://a2.example/'])
    const [first] = await resultAt(job, 'a1.example')
    first!.at -= 1000
    first!.sent!.logEntry.startedAt -= 1000
    const goOn = await stopBeforeJobLock([first!])
    expect(await commitBatch(store, await resultAt(job, 'a2.example'))).toEqual(['counted'])
    expect(await goOn()).toEqual(['counted'])
    expect(await ended(job)).toMatchObject({ status: 'completed', fetched: 2, records: { seen: 2 } })
  })

  test('two commits that found the same link add it once, and the last place under the cap goes to one', async () => {
    const job = await start(['https://b1.example/', 'https://b2.example/'], { follow: true, maxPages: 4 })
    const linksOf = (url: string) => ['https://b3.example/', `${url}more`]
    const late = await resultAt(job, 'b1.example', linksOf)
    const goOn = await stopBeforeJobLock(late)
    await commitBatch(store, await resultAt(job, 'b2.example', linksOf))
    await goOn()
    const pending = await one(
      `SELECT array_agg(url ORDER BY id) AS urls FROM pages WHERE job_id = $1 AND outcome = 'pending'`,
      job.id,
    )
    expect(pending.urls).toEqual(['https://b3.example/', 'https://b2.example/more'])
  })

  test('a cancellation waits for a commit under way, and drops a later one', async () => {
    const job = await start(['https://c1.example/', 'https://c2.example/'], { follow: true })
    const late = await resultAt(job, 'c2.example')
    const goOn = await stopBeforeJobLock(await resultAt(job, 'c1.example', (url) => [`${url}more`]))
    const cancelling = cancelJob(store, job.id!)
    await untilSomeoneWaits()
    expect(await goOn()).toEqual(['counted'])
    await cancelling
    expect(await commitBatch(store, late)).toEqual(['dropped'])
    expect(await ended(job)).toMatchObject({ status: 'cancelled', fetched: 1, skipped: 2 })
  })

  test('giving up a host waits for a commit that has one of its tasks', async () => {
    const job = await start(['https://d.example/1', 'https://d.example/2'])
    const goOn = await stopBeforeJobLock(await resultAt(job, 'd.example'))
    const reason = { code: 'host_unavailable', message: 'Closed.' } as const
    const where = { jobId: job.id, host: 'd.example', fence: null, at: store.clock.now(), consumes: null }
    const givingUp = commitBatch(store, [
      { ...where, effects: [{ kind: 'abandon', filter: { host: 'd.example' }, reason }] },
    ])
    await untilSomeoneWaits()
    await Promise.all([goOn(), givingUp])
    expect(await ended(job)).toMatchObject({ fetched: 1, skipped: 1 })
  })

  test('an erasure waits for a commit under way, and finds its page', async () => {
    const job = await start(['https://e.example/'])
    const goOn = await stopBeforeJobLock(await resultAt(job, 'e.example'))
    const erasing = erase(store, { host: 'e.example', urls: null })
    await untilSomeoneWaits()
    await Promise.all([goOn(), erasing])
    expect(await one(`SELECT id FROM snapshots WHERE host = 'e.example'`)).toBeUndefined()
  })

  test('a result whose lease passes on while it is written is dropped, and the rest of its batch counts', async () => {
    const job = await start(['https://f1.example/', 'https://f2.example/'])
    const results = [...(await resultAt(job, 'f1.example')), ...(await resultAt(job, 'f2.example'))]
    const goOn = await stopBeforeJobLock(results)
    await takeLeases(database, [{ lane: 'f1.example', use: 'turn' }], store.clock.now())
    expect(await goOn()).toEqual(['dropped', 'counted'])
    expect(await one('SELECT count(*)::int FROM requests WHERE job_id = $1', job.id)).toEqual({ count: 2 })
    await commitBatch(store, await resultAt(job, 'f1.example'))
    expect(await ended(job)).toMatchObject({ status: 'completed', fetched: 2 })
  })

  test("a job's last commit does not wait for a host that another job of its series is writing", async () => {
    const job = await start(['https://g1.example/', 'https://g2.example/'], { series: 'g' })
    const other = await start(['https://g1.example/other'], { series: 'g' })
    await commitBatch(store, await resultAt(job, 'g1.example'))
    const goOn = await stopBeforeJobLock(await resultAt(other, 'g1.example'))
    expect(await commitBatch(store, await resultAt(job, 'g2.example'))).toEqual(['counted'])
    await goOn()
    await finishLargeJobs(store)
    expect(await ended(job)).toMatchObject({ status: 'completed', fetched: 2 })
  })

  test("workers that follow links to one another's hosts keep every cap, through a pause and a cancellation", async () => {
    const hosts = Array.from({ length: 12 }, (_, nth) => `h${nth}.example`)
    const startAt = (path: string, caps: Partial<JobRequest>) =>
      start(
        hosts.map((host) => `https://${host}/${path}/0`),
        { series: 'h', follow: true, ...caps },
      )
    const jobs = [
      await startAt('total', { maxPages: 70 }),
      await startAt('each', { maxPagesPerHost: 5 }),
      await startAt('cancelled', { maxPages: 1000 }),
    ]
    const linksOf = (url: string) =>
      hosts.map((host) =>
        url.replace(/h\d+\.example(.*?)(\d+)$/, (_, path, page) => host + path + (+page + 1)),
      )
    const isOver = async () => !(await one(`SELECT 1 FROM jobs WHERE series = 'h' AND tasks > 0`))

    async function work(worker: number) {
      const own = hosts.filter((_, nth) => nth % 4 === worker)
      for (let round = 0; !(await isOver()); round++) {
        const results = own.map((host, nth) => resultAt(jobs[(round + nth + worker) % 3]!, host, linksOf))
        const batch = (await Promise.all(results)).flat()
        if (batch.length > 0) await commitBatch(store, batch)
        if (round !== 4) continue
        if (worker === 0) await cancelJob(store, jobs[2]!.id!)
        if (worker === 1) await pauseJob(store, jobs[0]!.id!).then(() => resumeJob(store, jobs[0]!.id!))
      }
    }
    await Promise.all([0, 1, 2, 3].map(work))
    await finishLargeJobs(store)
    expect(await Promise.all(jobs.map(ended))).toMatchObject([
      { fetched: 70, skipped: 0 },
      { fetched: 60, skipped: 0 },
      { status: 'cancelled' },
    ])
  })

  test('links are looked up by key in a job that is newer than the statistics', async () => {
    const urls = Array.from({ length: 1500 }, (_, nth) => `https://i.example/${nth}`)
    await start(urls)
    await database.query('ANALYZE pages')
    const { id, run } = await start(urls)
    const rowsRead = await database.sqlTransaction(async (sql) => {
      const read = async () =>
        (await sql.query(`SELECT pg_stat_get_xact_tuples_fetched('pages_job_id_id_idx'::regclass)::int AS n`))
          .rows[0]!.n
      await sql.query(BY_INDEX_ONLY)
      const before = await read()
      await knownPages(sql, { id: id!, scheduleId: null, ...run! }, [keyOf('https://i.example/new')])
      return (await read()) - before
    })
    expect(rowsRead).toBe(0)
  })
})
