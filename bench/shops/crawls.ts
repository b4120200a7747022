import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { packagePath } from '../../apps/core/package-root.ts'
import { EXTRACT, secondsSoFar, type Figures } from '../crawls.ts'
import { withDeployment, type Deployment, type Layout } from '../deployment.ts'
import { openLoadSite, type LoadSite, type SiteShape } from '../load-site.ts'
import { cpuSeconds, peakMbDuring } from '../usage.ts'
import { assertRedacted, assertRightCrawl, type Found } from './checks.ts'
import { gzippedPages, pagesOf, type Size } from './site.ts'

type Reading = 'fields' | 'preset'

const SIZE: Size = { hosts: 100, pages: 15 }

let gzipped: Buffer[][] | undefined

async function shops(): Promise<SiteShape> {
  gzipped ??= await gzippedPages(SIZE, 0)
  return { ...SIZE, delayMs: 0, gzipped }
}

function figuresOf(site: LoadSite, used: { seconds: number; cpuSeconds: number; peakMb: number }): Figures {
  const { pages } = site.seen
  return {
    pagesPerSecond: pages / used.seconds,
    cpuMsPerPage: (used.cpuSeconds * 1000) / pages,
    peakMb: used.peakMb,
    wireBytesPerPage: site.sentBytes() / pages,
  }
}

/** From the first request until the job has ended. An impolite or wrong crawl gives no figure. */
export async function crawlDay(
  { site, client, pids }: Deployment,
  size: Size,
  reading: Reading,
  day: number,
): Promise<Figures> {
  site.reset()
  const cpuBefore = cpuSeconds(pids)
  const { id } = await client.createJob({
    series: 'shops',
    urls: pagesOf(site, size).map(({ url }) => url),
    extract: reading === 'preset' ? { preset: 'product' } : EXTRACT,
  })
  const peakMb = await peakMbDuring(pids, () => client.waitForJob(id))
  const used = { seconds: secondsSoFar(site), cpuSeconds: cpuSeconds(pids) - cpuBefore, peakMb }
  const records: Found[] = []
  for await (const record of client.records<Found>(id)) records.push(record)
  assertRightCrawl(site, size, records, { day, prices: reading === 'preset' ? 'all' : 'declared' })
  return figuresOf(site, used)
}

export async function crawlShops(layout: Exclude<Layout, 'split'>, reading: Reading): Promise<Figures> {
  return withDeployment(layout, await shops(), async (deployment) => {
    const measure = async (): Promise<number> => (layout === 'embedded' ? NaN : deployment.storedBytes())
    const empty = await measure()
    const figures = await crawlDay(deployment, SIZE, reading, 0)
    await assertRedacted(deployment)
    return { ...figures, storedBytesPerPage: ((await measure()) - empty) / deployment.site.seen.pages }
  })
}

/** Scrapy's start and exit count neither as time nor as CPU. */
export async function crawlShopsWithScrapy(reading: Reading): Promise<Figures> {
  const site = await openLoadSite(await shops())
  try {
    const child = spawn(
      'scrapy',
      ['runspider', packagePath('bench/shops/spider.py'), '--loglevel=ERROR', '-a', `reading=${reading}`],
      {
        env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' },
        stdio: ['pipe', 'pipe', 'inherit'],
      },
    )
    child.stdin.end(
      pagesOf(site, SIZE)
        .map(({ url }) => url)
        .join('\n'),
    )
    const records: Found[] = []
    const used = { seconds: NaN, cpuSeconds: NaN }
    createInterface(child.stdout).on('line', (text) => {
      const line = JSON.parse(text) as Found | { cpuSeconds: number }
      if ('pageUrl' in line) records.push(line)
      else Object.assign(used, line, { seconds: secondsSoFar(site) })
    })
    const peakMb = await peakMbDuring([child.pid ?? 0], () => once(child, 'close'))
    assert.equal(child.exitCode, 0, "Scrapy's exit code")
    assertRightCrawl(site, SIZE, records, { day: 0, prices: 'declared' })
    return figuresOf(site, { ...used, peakMb })
  } finally {
    site.close()
  }
}
