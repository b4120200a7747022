import { inColumns } from '../cli/output/columns.ts'
import type { Client, FieldValue, Job, JobRequest, Page } from '../client/index.ts'
import type { Shop, Hit } from './shop.ts'

export interface Tour {
  client: Client
  shop: Shop
  hasChromium: boolean
  pauseMs: number
  signal: AbortSignal
  print(text: string): void
}

interface Run {
  job: Job
  pages: Page[]
}

const RENDER_LIMIT_SECONDS = 30

function pricesJob({ url }: Shop): JobRequest {
  return {
    name: 'shop prices',
    urls: [url],
    follow: true,
    sitemaps: true,
    exclude: ['/careers', '/deal'],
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

function shown(value: FieldValue | undefined): string {
  return typeof value === 'number' ? value.toFixed(2) : String(value ?? '-')
}

function pathOf(page: Page): string {
  return new URL(page.url).pathname
}

function section(tour: Tour, title: string, rows: string[][]): void {
  const lines = inColumns(rows).map((line) => `    ${line}\n`)
  tour.print(`\n  ${title}\n${lines.join('')}`)
}

async function showPrices(tour: Tour): Promise<void> {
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

async function showPostings(tour: Tour): Promise<void> {
  const { job, pages } = await crawl(tour, postingsJob(tour.shop))
  const { hosts } = await tour.client.call('getReport', { path: { id: job.id } })
  const { emails = 0, phones = 0 } = hosts[0]?.personalDataRemoved ?? {}
  const rows = pages.flatMap((page) => page.records).map(({ title, contact }) => [title, contact].map(shown))
  section(tour, `Job postings, with ${emails} email addresses and ${phones} phone numbers removed`, rows)
}

/** A browser that is installed may still fail to start, so the JSON stands in for it then as well. */
async function showDeal(tour: Tour): Promise<void> {
  const rendered = tour.hasChromium ? await crawl(tour, renderedDealJob(tour.shop)) : undefined
  const [first] = rendered?.pages ?? []
  const isRendered = typeof first?.records[0]?.price === 'number'
  const [page] = isRendered ? [first] : (await crawl(tour, jsonDealJob(tour.shop))).pages
  const why = rendered ? `rendering failed: ${first?.reason?.message ?? 'no price'}` : 'no Chromium was found'
  const how = isRendered ? 'rendered in Chromium' : `read from its JSON endpoint (${why})`
  const rows = (page?.records ?? []).map(({ name, price }) => [name, price].map(shown))
  section(tour, `A price that a script loads, ${how}`, rows)
}

function changesOf(page: Page): string[][] {
  const [record] = page.records
  if (page.change === 'gone') return [['gone', pathOf(page), `now answers ${page.httpStatus}`]]
  if (page.change === 'new' && record) return [['new', shown(record.name), `price ${shown(record.price)}`]]
  return page.diff.map(({ field, before, after }) => [
    'changed',
    shown(record?.name),
    `${field} ${shown(before)} → ${shown(after)}`,
  ])
}

async function showChanges(tour: Tour): Promise<void> {
  const { job, pages } = await crawl(tour, pricesJob(tour.shop))
  section(tour, 'What changed since day 1', pages.flatMap(changesOf))
  const notModified = pages.filter((page) => page.httpStatus === 304).length
  section(tour, `${notModified} of ${job.counts.fetched} pages answered 304, and sent no body`, [])
}

function showManners(tour: Tour, hits: Hit[]): void {
  const pauses = hits.slice(1).map((hit, index) => {
    const previous = hits[index] ?? hit
    return { ms: Math.floor(hit.at - previous.at), isAfterRefusal: previous.status === 429 }
  })
  const shortest = (some: typeof pauses): string => `${Math.min(...some.map(({ ms }) => ms))} ms`
  const afterRefusals = pauses.filter((pause) => pause.isAfterRefusal)
  const rows = [
    ['Requests', `${hits.length}, from ${[...new Set(hits.map((hit) => hit.userAgent))].join(', ')}`],
    ['Shortest pause', `${shortest(pauses)} (${tour.pauseMs} ms required)`],
  ]
  if (afterRefusals.length > 0) rows.push(['After a 429', `${shortest(afterRefusals)} (it asked for 1 s)`])
  section(tour, 'As the shop saw it', rows)
}

/** Crawls the shop on two days, and prints what was found. */
export async function takeTour(tour: Tour): Promise<void> {
  tour.print('\nDay 1\n')
  await showPrices(tour)
  await showPostings(tour)
  await showDeal(tour)
  tour.print(`\nDay ${tour.shop.nextDay()}\n`)
  await showChanges(tour)
  showManners(tour, tour.shop.hits)
}
