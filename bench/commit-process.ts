import assert from 'node:assert/strict'
import { pino } from 'pino'
import type { TaskCommit } from '../apps/core/jobs/task-commit.ts'
import { seriesHostId } from '../apps/core/records/record.ts'
import { commitBatch } from '../apps/core/store/commit/commit.ts'
import type { Database, Sql } from '../apps/core/store/db/database.ts'
import { openDatabase } from '../apps/core/store/db/open.ts'
import { takeLeases } from '../apps/core/store/hosts/leases.ts'
import { loadTasks } from '../apps/core/store/jobs/open-work.ts'
import { loadBaselines } from '../apps/core/store/records/baselines.ts'
import { crawlJobIn, pageResult, storeOn } from '../test/support/page-results.ts'

// One of the processes of commits.ts. Each batch has the next page of each of its hosts, as a busy worker's has.

export interface Share {
  jobId: string
  hosts: string[]
  packedBytes: number
  /** With this, pages have links, some of them to this host of another process. */
  linkedHost?: string
}

/** Make the results for a share of a job, or commit some batches of them. Either is answered with `lockMs`. */
export type Order = { share: Share } | { batches: number }

const KNOWN_LINKS = 10
const TAKES_JOB_LOCK = /FROM jobs .* FOR NO KEY UPDATE/

let lockMs = 0

/** Adds up the time from the answer that gives a job's lock to the answer to COMMIT. */
function timingLocks(database: Database): Database {
  return {
    ...database,
    async sqlTransaction(work) {
      let lockedAt: number | undefined
      const timed = (sql: Sql): Sql => ({
        async query<Row extends object>(text: string, values?: unknown[]) {
          const result = await sql.query<Row>(text, values)
          if (lockedAt === undefined && TAKES_JOB_LOCK.test(text)) lockedAt = performance.now()
          return result
        },
      })
      const result = await database.sqlTransaction((sql) => work(timed(sql)))
      lockMs += performance.now() - (lockedAt ?? assert.fail('No statement was seen to lock the job.'))
      return result
    },
  }
}

const log = pino({ level: 'silent' })
const database = await openDatabase({ databaseUrl: process.argv[2], dataDir: undefined, log })
const store = storeOn(timingLocks(database))

/** Ten pages that the job has, and one that it has not. Every tenth of those is at another process's host. */
function linksOf(host: string, linkedHost: string, page: number): string[] {
  const known = Array.from({ length: KNOWN_LINKS }, (_, nth) => `https://${host}/item/${nth}`)
  return [...known, `https://${page % 10 === 0 ? linkedHost : host}/found/${host}/${page}`]
}

async function resultsAt(host: string, { jobId, packedBytes, linkedHost }: Share): Promise<TaskCommit[]> {
  const job = await crawlJobIn(database, jobId)
  const { series, headersKey } = job.run!
  const [lease] = await takeLeases(database, [{ lane: host, use: 'turn' }], store.clock.now())
  const { fence } = lease![0]!
  const [tasks = []] = await loadTasks(database, [{ jobId, host, size: 1000 }])
  const where = { series, seriesHostId: seriesHostId(series, host, headersKey) }
  const baselines = await loadBaselines(
    database,
    tasks.map((task) => ({ ...where, url: task.url, variant: job.optionsFor(task).variant })),
  )
  return tasks.map((task, page) => {
    const { revision, version: known } = baselines[page]!
    const links = linkedHost ? linksOf(host, linkedHost, page) : []
    return pageResult({
      job,
      task,
      host,
      fence,
      revision: known ? revision : page,
      packedBytes,
      links,
      known,
    })
  })
}

let byHost: TaskCommit[][] = []

async function obey(order: Order): Promise<void> {
  if ('share' in order) {
    byHost = []
    for (const host of order.share.hosts) byHost.push(await resultsAt(host, order.share))
    // The garbage from making the results is not the commit's.
    return globalThis.gc?.()
  }
  for (let done = 0; done < order.batches; done++) {
    const batch = byHost.map((results) => results.shift()!)
    assert.deepEqual(new Set(await commitBatch(store, batch)), new Set(['counted']))
  }
}

process.on('message', (order: Order) => {
  lockMs = 0
  void obey(order).then(() => process.send!(lockMs))
})
process.once('disconnect', () => void database.close())
process.send!(0)
