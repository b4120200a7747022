import { describe, expect, onTestFinished, test } from 'vitest'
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

test.each(['disk_full', 'read_only_sql_transaction', 'lock_not_available'])(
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
