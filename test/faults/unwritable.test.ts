import { randomUUID } from 'node:crypto'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createCommitter } from '../../apps/worker/committer.ts'
import { silentLog } from '../support/database.ts'
import { until, useTestService } from '../support/service.ts'
import { plainPage, status } from '../support/site.ts'

const service = useTestService()

/** Makes the database reject a kind of write with the condition, until `allow` is called. */
async function reject(write: string, condition: string) {
  const { database } = service.store
  // A sequence is not rolled back, so it counts the writes that were rejected.
  await database.query(`
    CREATE SEQUENCE rejections;
    CREATE FUNCTION reject() RETURNS trigger LANGUAGE plpgsql AS
      $$ BEGIN PERFORM nextval('rejections'); RAISE ${condition}; END $$;
    CREATE TRIGGER reject BEFORE ${write} FOR EACH ROW EXECUTE FUNCTION reject()`)
  async function allow() {
    await database.query('DROP FUNCTION IF EXISTS reject CASCADE; DROP SEQUENCE IF EXISTS rejections')
  }
  onTestFinished(allow)
  const times = (count: number) =>
    until(
      async () => (await database.query('SELECT 1 FROM rejections WHERE last_value >= $1', [count])).rows[0],
    )
  return { allow, times }
}

/** A site whose site files are known, so that the next request to it is for a page. */
async function knownSite(routes) {
  const site = await service.site({ '/first': plainPage, '/next': plainPage, ...routes })
  await service.crawl({ urls: [site.url('/first')] })
  return site
}

const logOf = async (jobId: string) =>
  (await service.list(`/jobs/${jobId}/requests`)).map(({ httpStatus, error }) => [httpStatus, error])

test.each(['disk_full', 'read_only_sql_transaction', 'lock_not_available', 'query_canceled'])(
  'a page waits out %s, and is neither failed nor asked for again',
  async (condition) => {
    const rejected = await reject('INSERT ON snapshots', condition)
    const site = await service.site({ '/': plainPage })
    const { id } = await service.post('/jobs', { urls: [site.url()] })
    await rejected.times(3)
    await rejected.allow()

    expect((await service.result(id)).job).toMatchObject({ status: 'completed', counts: { fetched: 1 } })
    expect(site.paths()).toEqual(['/'])
  },
)

describe.each([
  { what: 'the request log', write: 'INSERT ON requests', canLog: false },
  { what: 'every result', write: 'UPDATE ON jobs', canLog: true },
])('while an error that is on no list rejects $what', ({ write, canLog }) => {
  /** The rejections begin just before the site answers the job's first page. */
  async function crawlInto(reply) {
    let rejected
    const site = await knownSite({
      async '/'() {
        rejected ??= await reject(write, 'insufficient_privilege')
        return reply
      },
    })
    const { id } = await service.post('/jobs', { urls: [site.url(), site.url('/next')] })
    await (await until(() => rejected)).times(4)
    return { site, id, allow: rejected.allow }
  }

  test('a wall blocks its host at once, and is asked for and logged once', async () => {
    const { site, id, allow } = await crawlInto(status(403, { 'cf-mitigated': 'challenge' }))
    expect((await service.get(`/hosts/${site.host}`)).state).toBe('blocked')
    expect(await logOf(id)).toEqual(canLog ? [[403, 'wall']] : [])
    await allow()

    expect((await service.result(id)).job.status).toBe('blocked')
    expect(site.paths()).toEqual(['/first', '/'])
    expect(await logOf(id)).toEqual([[403, 'wall']])
  })

  test('a Retry-After is stored at once, and kept', async () => {
    const { site, id, allow } = await crawlInto(status(429, { 'retry-after': '600' }))
    const host = await service.get(`/hosts/${site.host}`)
    expect(host.reason.code).toBe('retry_after')
    expect(Date.parse(host.nextRequestAt) - site.hits('/')[0]!.end!).toBeGreaterThanOrEqual(600_000)
    expect(site.paths()).toEqual(['/first', '/'])
    await allow()

    await service.result(id)
    expect(site.log[4]!.start - site.log[3]!.end!).toBeGreaterThanOrEqual(600_000)
    expect(await logOf(id)).toHaveLength(site.log.length - 3)
  })

  test('a page is kept until it can be stored, and the lane sends nothing meanwhile', async () => {
    const { site, id, allow } = await crawlInto(plainPage)
    expect(site.paths()).toEqual(['/first', '/'])
    await allow()

    expect((await service.result(id)).job.counts).toMatchObject({ fetched: 2, failed: 0 })
    expect(site.paths()).toEqual(['/first', '/', '/next'])
  })
})

test('a rejected batch is logged before it is halved, even if its hosts cannot be written', async () => {
  const { host, url } = await knownSite({})
  const { database } = service.store
  await reject('UPDATE ON hosts', 'query_canceled')
  const halt = new AbortController()
  const loggedAtEachTry: number[] = []
  const logged = async () =>
    (await database.query('SELECT FROM requests WHERE url = $1', [url('/batch')])).rows.length
  async function sqlTransaction(): Promise<never> {
    if (loggedAtEachTry.push(await logged()) === 2) halt.abort()
    throw new Error('canceling statement due to statement timeout')
  }
  const store = { ...service.store, database: { ...database, sqlTransaction } }
  const committer = createCommitter(store, halt.signal, silentLog, { size: 8, everyMs: () => 0 })

  const at = service.clock.now()
  const entry = {
    kind: 'page',
    method: 'GET',
    url: url('/batch'),
    userAgent: 'Test',
    startedAt: at,
    durationMs: 1,
    bytes: 0,
  }
  const commits = Array.from({ length: 8 }, (): any => {
    const logEntry = { ...entry, id: randomUUID(), waitReason: 'floor', requiredMs: 0 }
    return {
      jobId: null,
      host,
      fence: 0,
      at,
      consumes: null,
      effects: [],
      sent: { logEntry, memory: {}, pause: {} },
    }
  })
  await Promise.allSettled(commits.map((commit) => committer.commit(commit)))
  expect(loggedAtEachTry).toEqual([0, 8, 8])
})
