import assert from 'node:assert/strict'
import { execFile, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { packagePath } from '../apps/core/package-root.ts'
import { withDeployment, type Deployment, type Layout } from './deployment.ts'
import { LATENCY_MS, openLoadSite, type LoadSite, type SiteShape } from './load-site.ts'
import { priceOf } from './shop-pages.ts'
import { cpuSeconds, peakMbDuring } from './usage.ts'

export type Figures = Record<string, number>

const SHOPS: SiteShape = { hosts: 200, pages: 25, delayMs: 0 }
const PACED_SHOPS: SiteShape = { hosts: 300, pages: 30, delayMs: 1000 }

export const EXTRACT = {
  fields: { name: 'h1', price: { schema: 'Product.offers.price', type: 'number' as const } },
}

export function assertPolite({ seen }: LoadSite): void {
  assert.deepEqual(
    [seen.overlaps, seen.tooSoon, seen.closed],
    [0, 0, 0],
    'overlaps, short pauses, closed URLs',
  )
}

export function secondsSoFar({ seen }: LoadSite): number {
  return (performance.now() - (seen.firstRequestAt ?? 0)) / 1000
}

/** From the first request until the job has ended, and so is stored. An impolite or wrong crawl gives no figure. */
async function crawl(
  { site, client, pids }: Deployment,
  shape: SiteShape,
): Promise<Figures & { seconds: number }> {
  site.reset()
  const cpuBefore = cpuSeconds(pids)
  const { id } = await client.createJob({
    urls: site.origins.map((origin) => `${origin}/product/0`),
    follow: true,
    extract: EXTRACT,
  })
  const peakMb = await peakMbDuring(pids, () => client.waitForJob(id))
  const seconds = secondsSoFar(site)
  const pages = shape.hosts * shape.pages
  const cpuMsPerPage = ((cpuSeconds(pids) - cpuBefore) * 1000) / pages
  let right = 0
  for await (const { name, price } of client.records<{ name: string; price: number }>(id)) {
    const [host = -1, item = -1] = name.replace('Product ', '').split('/').map(Number)
    if (price === priceOf(host, item)) right++
  }
  assert.deepEqual([site.seen.pages, right], [pages, pages], 'pages served, right records')
  assertPolite(site)
  return { seconds, pagesPerSecond: pages / seconds, cpuMsPerPage, peakMb }
}

export function crawlTwice(layout: Exclude<Layout, 'split'>): Promise<Figures> {
  return withDeployment(layout, SHOPS, async (deployment) => {
    const measure = async (): Promise<number> => (layout === 'embedded' ? NaN : deployment.storedBytes())
    const pages = SHOPS.hosts * SHOPS.pages
    const empty = await measure()
    const { seconds: _, ...first } = await crawl(deployment, SHOPS)
    const afterFirst = await measure()
    const second = await crawl(deployment, SHOPS)
    assert.equal(deployment.site.seen.notModified, pages)
    return {
      ...first,
      bytesPerPage: (afterFirst - empty) / pages,
      recrawlPagesPerSecond: pages / second.seconds,
      recrawlBytesPerPage: ((await measure()) - afterFirst) / pages,
    }
  })
}

export function crawlPaced(): Promise<Figures> {
  return withDeployment('serve', PACED_SHOPS, async (deployment) => {
    const { seconds } = await crawl(deployment, PACED_SHOPS)
    // robots.txt, then each page after a pause. Reading tdmrep.json counts against us.
    const leastSeconds = (PACED_SHOPS.pages * (PACED_SHOPS.delayMs + LATENCY_MS)) / 1000
    return { seconds, percentOfPoliteLimit: (100 * leastSeconds) / seconds }
  })
}

export function hasScrapy(): boolean {
  return spawnSync('scrapy', ['version']).status === 0
}

export async function crawlWithScrapy(): Promise<Figures> {
  const site = await openLoadSite(SHOPS)
  try {
    const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1' }
    const child = execFile(
      'scrapy',
      ['runspider', packagePath('bench/scrapy_spider.py'), '-O', '/dev/null:jsonlines'],
      { env },
    )
    child.stdin?.end(site.origins.join('\n'))
    const peakMb = await peakMbDuring([child.pid ?? 0], () => once(child, 'exit'))
    assert.equal(site.seen.pages, SHOPS.hosts * SHOPS.pages, 'pages served')
    return { pagesPerSecond: site.seen.pages / secondsSoFar(site), peakMb }
  } finally {
    site.close()
  }
}
