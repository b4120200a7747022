import type { Client } from '../client/index.ts'
import { showManners } from './manners.ts'
import type { Receiver } from './receiver.ts'
import { showChanges, showCheapest, showExport, showHistory, showTrial } from './records.ts'
import type { Shop } from './shop.ts'
import { showDeal, showPostings, showPrices } from './single-jobs.ts'
import { runWatch, showMessage, showTrouble, startWatch } from './watch.ts'

export interface Tour {
  client: Client
  shop: Shop
  receiver: Receiver
  hasChromium: boolean
  pauseMs: number
  signal: AbortSignal
  print(text: string): void
}

/** Crawls the shop on two days, and prints what was found. */
export async function takeTour(tour: Tour): Promise<void> {
  tour.print('\nDay 1\n')
  await showPrices(tour)
  await showPostings(tour)
  await showDeal(tour)
  const scheduleId = await startWatch(tour)

  tour.print(`\nDay ${tour.shop.nextDay()}\n`)
  const job = await runWatch(tour, scheduleId)
  await showChanges(tour, job)
  await showMessage(tour, 'The alert for falls of 5% or more, as its channel got it')
  await showTrial(tour, job)
  await showCheapest(tour, job)
  await showHistory(tour, job)
  await showExport(tour, job)
  await showTrouble(tour, scheduleId)
  showManners(tour)
}
