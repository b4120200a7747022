import { describe, expect, onTestFinished, test } from 'vitest'
import { localQueue } from '../../apps/core/queue/local-queue.ts'
import type { Sql } from '../../apps/core/store/db/database.ts'
import { LEASE_MS } from '../../apps/core/store/hosts/leases.ts'
import { addHosts } from '../../apps/core/store/hosts/mark-due.ts'
import { createLeaseKeeper } from '../../apps/worker/scheduling/lease-keeper.ts'
import { skippingClock } from '../support/clock.ts'
import { useTestService } from '../support/service.ts'
import { plainPage, status } from '../support/site.ts'

const service = useTestService()

/** A keeper of its own for a new host, whose next `line.failures` statements meet an outage. */
async function keeperFor(host: string) {
  const { database } = service.store
  await addHosts(database.pool, [host])
  const line = { failures: 0 }
  const query: Sql['query'] = (text, values) =>
    line.failures-- > 0
      ? Promise.reject(new Error('Connection terminated'))
      : database.pool.query(text, values)
  const queue = localQueue()
  onTestFinished(() => queue.close())
  // Ahead of the service's clock, whose sweeper therefore leaves these leases alone.
  const clock = skippingClock(service.clock.now() + 3_600_000)
  const keeper = createLeaseKeeper({ database: { ...database, query }, queue, clock })
  return { line, clock, take: () => keeper.take({ lane: host, use: 'turn' }) }
}

describe('a lease', () => {
  test('is handed back once an outage is over, rather than left to run out', async () => {
    const { line, take } = await keeperFor('outage.example')
    const lease = await take()
    line.failures = 2
    await lease!.release(null)
    expect((await take())?.hosts.get('outage.example')).toMatchObject({ isTakenOver: false })
  })

  test('is not handed back without the pause and the hold of an answer that was never committed', async () => {
    const { clock, take } = await keeperFor('uncommitted.example')
    const lease = await take()
    const now = Math.floor(clock.now())
    const learnt = { lastResponseAt: now, holdUntil: now + 90_000, holdReason: 'retry_after' }
    Object.assign(lease!.hosts.get('uncommitted.example')!, learnt)
    await lease!.release(null)
    expect((await take())?.hosts.get('uncommitted.example')).toMatchObject(learnt)
  })

  test('that ran out leaves its last holder time to report, and cannot be ended by that holder', async () => {
    const { clock, take } = await keeperFor('takeover.example')
    const late = await take()
    expect(await take()).toBeNull()
    clock.advance(LEASE_MS + 1)
    expect(late!.holds()).toBe(false)

    const takenAt = clock.now()
    const host = (await take())!.hosts.get('takeover.example')!
    expect(host.isTakenOver).toBe(true)
    expect(host.lastResponseAt).toBeGreaterThan(takenAt + 1000)
    await late!.release(null)
    expect(await take()).toBeNull()
  })
})

test("a job ends although another host of its host's lane asked for a week's rest", async () => {
  const resting = await service.site({ '/': status(429, { 'retry-after': '604800' }) })
  const other = await service.site({ '/': plainPage })
  for (const { host } of [resting, other])
    await service.call('PUT', `/hosts/${host}/policy`, { lane: 'both' })
  await service.crawl({ urls: [resting.url()] })

  const { page } = await service.crawl({ urls: [other.url()] })
  expect(page(other.url())).toMatchObject({
    outcome: 'skipped',
    reason: { code: 'host_unavailable', message: expect.stringContaining(resting.host) },
  })
  expect(other.log).toEqual([])
})
