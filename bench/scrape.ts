import assert from 'node:assert/strict'
import { setTimeout as wait } from 'node:timers/promises'
import type { ScrapeRequest } from '../apps/client/index.ts'
import { assertPolite, EXTRACT, type Figures } from './crawls.ts'
import { withDeployment, type Deployment, type Layout } from './deployment.ts'
import { percentile } from './usage.ts'

const WARM_UP = 20
const SCRAPES = 100
const DELAY_MS = 100
const BACKLOG = { hosts: 3000, pages: 20 }

/** The time of each call, after the first few. Each waits until the host's pause is over. */
async function timesOf({ site }: Deployment, call: (url: string) => Promise<unknown>): Promise<number[]> {
  const times: number[] = []
  for (let id = 0; id < WARM_UP + SCRAPES; id++) {
    await wait(2 * DELAY_MS)
    const sent = performance.now()
    await call(`${site.origins[0]}/product/${id}`)
    times.push(performance.now() - sent)
  }
  assertPolite(site)
  return times.slice(WARM_UP)
}

function scrapeTimes(
  deployment: Deployment,
  options: Partial<ScrapeRequest> = {},
  suffix = '',
): Promise<number[]> {
  return timesOf(deployment, async (url) => {
    const page = await deployment.client.scrape({ ...options, url: url + suffix })
    assert.equal(page.fromSnapshot, options.maxAgeSeconds !== undefined)
    assert.equal(page.records.length, 1)
  })
}

/** What the site takes to send a page to a plain client. */
async function siteMs(deployment: Deployment): Promise<number> {
  return percentile(await timesOf(deployment, async (url) => (await fetch(url)).arrayBuffer()), 0.5)
}

export function scrapeWhileIdle(layout: Layout): Promise<Figures> {
  return withDeployment(
    layout,
    { hosts: 1, pages: WARM_UP + SCRAPES, delayMs: DELAY_MS },
    async (deployment) => {
      const own = await siteMs(deployment)
      const article = await scrapeTimes(deployment)
      const fields = await scrapeTimes(deployment, { extract: EXTRACT }, '/fields')
      const fromSnapshot = await scrapeTimes(deployment, { maxAgeSeconds: 3600 })
      return {
        siteMs: own,
        addedP50Ms: percentile(article, 0.5) - own,
        addedP95Ms: percentile(article, 0.95) - own,
        twoFieldsAddedP50Ms: percentile(fields, 0.5) - own,
        twoFieldsAddedP95Ms: percentile(fields, 0.95) - own,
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
    const own = await siteMs(deployment)
    const { id } = await client.createJob({ urls, extract: EXTRACT })
    const times = await scrapeTimes(deployment)
    assert.equal((await client.call('getJob', { path: { id } })).status, 'running')
    return { addedP50Ms: percentile(times, 0.5) - own, addedP95Ms: percentile(times, 0.95) - own }
  })
}
