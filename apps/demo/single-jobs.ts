import type { Job, JobRequest, Page } from '../client/index.ts'
import { section, shown } from './section.ts'
import type { Shop } from './shop.ts'
import type { Tour } from './tour.ts'

interface Run {
  job: Job
  pages: Page[]
}

const RENDER_LIMIT_SECONDS = 30

function pricesJob({ url }: Shop): JobRequest {
  return {
    name: 'product pages',
    urls: [url],
    follow: true,
    sitemaps: true,
    exclude: ['/careers', '/deal', '/garden', '/outlet'],
    extract: { preset: 'product', include: ['/products/'] },
  }
}

function postingsJob({ url }: Shop): JobRequest {
  return {
    name: 'job postings',
    urls: [`${url}/careers`],
    follow: ['.posting a'],
    extract: { preset: 'jobPosting', fields: { contact: '.contact' }, include: ['/careers/'] },
  }
}

function renderedDealJob({ url }: Shop): JobRequest {
  return {
    name: 'deal of the day',
    urls: [`${url}/deal`],
    render: { waitFor: '#deal .price' },
    maxDurationSeconds: RENDER_LIMIT_SECONDS,
    extract: { fields: { name: 'h1', price: { css: '#deal .price', type: 'number' } } },
  }
}

function jsonDealJob({ url }: Shop): JobRequest {
  return {
    name: 'deal of the day (JSON)',
    urls: [`${url}/deal.json`],
    extract: { fields: { name: { json: 'name' }, price: { json: 'price', type: 'number' } } },
  }
}

async function crawl({ client, signal }: Tour, request: JobRequest): Promise<Run> {
  const { id } = await client.createJob(request, { signal })
  const job = await client.waitForJob(id, { signal })
  const pages: Page[] = []
  for await (const page of client.pages(id, { signal })) pages.push(page)
  return { job, pages }
}

function pathOf(page: Page): string {
  return new URL(page.url).pathname
}

export async function showPrices(tour: Tour): Promise<void> {
  const { job, pages } = await crawl(tour, pricesJob(tour.shop))
  const prices = pages
    .flatMap((page) => page.records)
    .map(({ name, price, currency, availability }) =>
      [name, shown(price).padStart(7), currency, availability].map(shown),
    )
  section(tour, `Prices, from ${job.counts.fetched} pages and with no selectors`, prices)
  const closed = pages
    .filter(({ reason }) => reason?.code === 'robots_disallowed')
    .map((page) => [pathOf(page), page.reason?.message ?? ''])
  section(tour, 'Closed by robots.txt, and never requested', closed)
}

export async function showPostings(tour: Tour): Promise<void> {
  const { job, pages } = await crawl(tour, postingsJob(tour.shop))
  const { hosts } = await tour.client.call('getReport', { path: { id: job.id } })
  const { emails = 0, phones = 0 } = hosts[0]?.personalDataRemoved ?? {}
  const rows = pages.flatMap((page) => page.records).map(({ title, contact }) => [title, contact].map(shown))
  section(tour, `Job postings, with ${emails} email addresses and ${phones} phone numbers removed`, rows)
}

/** A browser that is installed may still fail to start, so the JSON stands in for it then as well. */
export async function showDeal(tour: Tour): Promise<void> {
  const rendered = tour.hasChromium ? await crawl(tour, renderedDealJob(tour.shop)) : undefined
  const [first] = rendered?.pages ?? []
  const isRendered = typeof first?.records[0]?.price === 'number'
  const [page] = isRendered ? [first] : (await crawl(tour, jsonDealJob(tour.shop))).pages
  const why = rendered ? `rendering failed: ${first?.reason?.message ?? 'no price'}` : 'no Chromium was found'
  const how = isRendered ? 'rendered in Chromium' : `read from its JSON endpoint (${why})`
  const rows = (page?.records ?? []).map(({ name, price }) => [name, price].map(shown))
  section(tour, `A price that a script loads, ${how}`, rows)
}
