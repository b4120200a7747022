import type { JobRequest } from '../client/index.ts'
import { steadyClock, type Clock } from '../core/clock.ts'
import { DAYS, type Rivals } from './rivals.ts'
import { section } from './section.ts'
import type { Tour } from './tour.ts'
import { addAlerts, runWatch } from './watch.ts'

export const WEEK_WATCH = 'kitchen prices'

const DAY_MS = 86_400_000

export interface LateClock extends Clock {
  nextDay(): void
}

/** Starts on the first day of the rivals' prices, and shows the true time from the last day on. */
export function lateClock(): LateClock {
  let daysLate = DAYS - 1
  const clock = steadyClock(() => performance.timeOrigin - daysLate * DAY_MS)
  return { ...clock, nextDay: () => void (daysLate = Math.max(daysLate - 1, 0)) }
}

function rivalsJob({ urls }: Rivals): JobRequest {
  const price = { css: '.price', type: 'number' } as const
  const fields = { name: 'h2', price, stock: '.stock', gtin: { attr: 'data-gtin' } }
  return { name: WEEK_WATCH, urls, extract: { each: 'li.product', key: 'gtin', fields } }
}

/** Gives the dashboard a watch with a history, by running it once on each day of the service's clock. */
export async function watchPastWeek(tour: Tour, rivals: Rivals, clock: LateClock): Promise<void> {
  const { client } = tour
  // Paused, or each step of the clock would start a run too.
  const body = { everySeconds: DAY_MS / 1000, paused: true, job: rivalsJob(rivals) }
  const { id } = await client.call('createSchedule', { body })
  for (let day = 1; day < DAYS; day++) {
    await runWatch(tour, id)
    rivals.nextDay()
    clock.nextDay()
  }
  await addAlerts(tour, id)
  const { records } = await runWatch(tour, id)
  await client.call('updateSchedule', { path: { id }, body: { paused: false } })
  tour.print('\nThis week so far, played fast\n')
  section(tour, `A watch of two rival shops: ${records.seen} records, on each of ${DAYS} days`, [])
}
