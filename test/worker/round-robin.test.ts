import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nextQueue } from '../../apps/worker/scheduling/round-robin.ts'
import { useTestService } from '../support/service.ts'
import { numbered, plainPage } from '../support/site.ts'

const service = useTestService()

test('a running job is still served while new jobs keep arriving', async () => {
  let added = 0
  const addJob = () => service.post('/jobs', { urls: [site.url(`/new${++added}`)] })
  const site = await service.site({
    async '*'({ path }) {
      if (path === '/n0') await addJob()
      if (added < 7) await addJob()
      // This ends the turn, so that the next one knows of the new jobs.
      service.clock.advance(10_000)
      return plainPage
    },
  })
  await service.crawl({ urls: numbered(3).map((path) => site.url(path)) })
  expect(site.paths().slice(0, 8).join(' ')).toBe('/n0 /new1 /new2 /n1 /new3 /new4 /new5 /n2')
})

test('no job is served twice while another waits, whenever jobs arrive and end', () => {
  const arrivals = fc.array(fc.array(fc.integer({ min: 1, max: 6 }), { maxLength: 3 }), { maxLength: 40 })
  const property = fc.property(arrivals, (pagesOfNewJobs) => {
    const queues = new Set<any>()
    let now = 1
    for (const sizes of pagesOfNewJobs) {
      for (const pages of sizes) {
        const work = { createdAt: now++, lastRequestAt: null, lastPageAt: null, busyUntil: null, spreadMs: 0 }
        const host = { policy: {}, wall: null, holdUntil: null }
        queues.add({ work, host, job: { spec: {} }, idleUntil: null, pages, passedBy: new Set() })
      }
      const served: any = nextQueue(queues, now)?.queue
      if (!served) continue
      for (const other of queues) {
        if (other === served) continue
        expect(other.passedBy.has(served)).toBe(false)
        // Nor does a job go before one that was already waiting when it arrived.
        expect(served.work.createdAt).toBeLessThan(other.work.lastRequestAt ?? other.work.createdAt)
        other.passedBy.add(served)
      }
      served.passedBy.clear()
      served.work.lastRequestAt = now++
      if (--served.pages === 0) queues.delete(served)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})
