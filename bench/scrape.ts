import assert from 'node:assert/strict'
import { setTimeout as wait } from 'node:timers/promises'
import { assertPolite, EXTRACT, type Figures } from './crawls.ts'
import { withDeployment, type Deployment, type Layout } from './deployment.ts'
import { LATENCY_MS } from './load-site.ts'
import { percentile } from './usage.ts'

const WARM_UP = 20
const SCRAPES = 100
const DELAY_MS = 100
const BACKLOG = { hosts: 3000, pages: 20 }

/** What each scrape took beyond the site's own time. Each waits until the host's pause is over. */
async function addedMs({ site, client }: Deployment, maxAgeSeconds?: number): Promise<number[]> {
  const times: number[] = []
  for (let id = 0; id < WARM_UP + SCRAPES; id++) {
    await wait(2 * DELAY_MS)
    const sent = performance.now()
    const page = await client.scrape({ url: `${site.origins[0]}/product/${id}`, maxAgeSeconds })
    times.push(performance.now() - sent - (page.fromSnapshot ? 0 : LATENCY_MS))
    assert.equal(page.fromSnapshot, maxAgeSeconds !== undefined)
    assert.ok(page.records[0]?.markdown)
  }
  assertPolite(site)
  return times.slice(WARM_UP)
}

export function scrapeWhileIdle(layout: Layout): Promise<Figures> {
  return withDeployment(
    layout,
    { hosts: 1, pages: WARM_UP + SCRAPES, delayMs: DELAY_MS },
    async (deployment) => {
      const added = await addedMs(deployment)
      const fromSnapshot = await addedMs(deployment, 3600)
      return {
        addedP50Ms: percentile(added, 0.5),
        addedP95Ms: percentile(added, 0.95),
        fromSnapshotP50Ms: percentile(fromSnapshot, 0.5),
      }
    },
  )
}

/** Far more hosts than slots, each of which takes 5 s to answer. The scraped host is quick. */
export function scrapeDuringBacklog(): Promise<Figures> {
  const shape = { hosts: BACKLOG.hosts + 1, pages: WARM_UP + SCRAPES, delayMs: DELAY_MS, slowMs: 5000 }
  return withDeployment('split', shape, async (deployment) => {
    const { site, client } = deployment
    const urls = site.origins
      .slice(1)
      .flatMap((origin) => Array.from({ length: BACKLOG.pages }, (_, id) => `${origin}/product/${id}`))
    const { id } = await client.createJob({ urls, extract: EXTRACT })
    const added = await addedMs(deployment)
    assert.equal((await client.call('getJob', { path: { id } })).status, 'running')
    return { addedP50Ms: percentile(added, 0.5), addedP95Ms: percentile(added, 0.95) }
  })
}
