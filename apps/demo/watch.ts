import type { Job, JobRequest } from '../client/index.ts'
import { section } from './section.ts'
import type { Shop } from './shop.ts'
import type { Tour } from './tour.ts'

const CHANNEL = 'demo'
const WATCH = 'shop prices'
const MESSAGE_LIMIT_MS = 60_000

function listingJob({ url }: Shop): JobRequest {
  return {
    name: WATCH,
    urls: [url],
    follow: ['a[rel=next]'],
    extract: {
      each: 'li.product',
      key: 'sku',
      fields: {
        sku: { attr: 'data-sku' },
        name: 'a',
        price: { css: '.price', type: 'number' },
        stock: '.stock',
      },
    },
  }
}

export async function addAlerts({ client, receiver }: Tour, id: string): Promise<void> {
  await client.call('putChannel', { path: { name: CHANNEL }, body: { type: 'slack', url: receiver.url } })
  const alerts = [
    { name: 'Price drops', channel: CHANNEL, when: [{ field: 'price', fallsByPercent: 5 }] },
    { name: 'Trouble', channel: CHANNEL, when: [{ trouble: true }] },
  ]
  await client.call('putScheduleAlerts', { path: { id }, body: { alerts } })
}

export async function runWatch({ client, signal }: Tour, scheduleId: string): Promise<Job> {
  const { id } = await client.call('runSchedule', { path: { id: scheduleId }, signal })
  return client.waitForJob(id, { signal })
}

/** Schedules a daily crawl of the shop's listing, and runs it once. Gives the schedule's id. */
export async function startWatch(tour: Tour): Promise<string> {
  const { client, shop } = tour
  const { id } = await client.call('createSchedule', {
    body: { everySeconds: 86_400, job: listingJob(shop) },
  })
  await addAlerts(tour, id)
  const { records, counts } = await runWatch(tour, id)
  section(
    tour,
    `A daily watch of the listing: ${records.new} records on ${counts.fetched} pages, known by SKU`,
    [],
  )
  return id
}

export async function showMessage(tour: Tour, title: string): Promise<void> {
  const message = await tour.receiver.take(
    WATCH,
    AbortSignal.any([tour.signal, AbortSignal.timeout(MESSAGE_LIMIT_MS)]),
  )
  section(
    tour,
    title,
    message
      .trimEnd()
      .split('\n')
      .map((line) => [line]),
  )
}

/** Adds a page that is down for maintenance to the watch, and takes it off again. */
export async function showTrouble(tour: Tour, id: string): Promise<void> {
  const outlet = [`${tour.shop.url}/outlet`]
  await tour.client.call('changeScheduleUrls', { path: { id }, body: { add: outlet } })
  const job = await runWatch(tour, id)
  await showMessage(tour, 'With /outlet added to the watch, which is down for maintenance but answers 200')
  const { removed } = await tour.client.call('changeScheduleUrls', { path: { id }, body: { remove: outlet } })
  const { items } = await tour.client.call('listPages', { path: { id: job.id } })
  const notModified = items.filter((page) => page.httpStatus === 304).length
  section(
    tour,
    `Took ${removed} URL off again. The other ${notModified} pages answered 304, and sent no body`,
    [],
  )
}
