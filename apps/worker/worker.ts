import { setMaxListeners } from 'node:events'
import { repeat } from '../core/repeat.ts'
import { finishLargeJobs, stopOverdueJobs } from '../core/store/jobs/job-control.ts'
import { alertOverdueSchedules } from '../core/store/alerts/overdue.ts'
import { storePendingDeltas } from '../core/store/bodies/deltas/pending.ts'
import { expireAllLeases } from '../core/store/hosts/leases.ts'
import { isOutage } from '../core/store/db/outage.ts'
import { writeLongLists } from '../core/store/jobs/long-lists.ts'
import { unwatchAllDroppedUrls } from '../core/store/records/unwatch.ts'
import { expireHistory } from '../core/store/retention/expire-history.ts'
import { applyRetention, purgeDeletedJobs } from '../core/store/retention/retention.ts'
import { fireSchedules } from '../core/store/schedules/runs.ts'
import { indexValues } from '../core/store/value-index/index-values.ts'
import { makeAlerts } from './background/alerts.ts'
import { reextract } from './background/reextract.ts'
import { sweep } from './background/sweep.ts'
import { createWebhookSender } from './background/webhooks.ts'
import type { Crawler } from './crawler.ts'
import { createRenderer } from './render/renderer.ts'
import { createExpressTurns } from './scheduling/express-turns.ts'
import { runTurn } from './scheduling/turn.ts'

export interface Worker {
  /** Lets the requests under way end and commit, and hands every lane back. */
  stop(): Promise<void>
}

/** How long a request under way may take to end once the worker is told to stop. */
const GRACE_MS = 8000
const EXPRESS_EVERY_MS = 100
const HOUR_MS = 3_600_000

/** Runs turns as the queue hands them out, and the background tasks, which `tickMs` paces. */
export async function startWorker(crawler: Crawler, tickMs: number = 1000): Promise<Worker> {
  const { store, settings, log } = crawler
  if (store.database.isEmbedded) await expireAllLeases(store.database, store.clock.now())
  const stopping = new AbortController()
  const { signal } = stopping
  setMaxListeners(0, signal)
  const webhookSender = createWebhookSender(store, settings, log)
  const renderer = createRenderer(crawler)

  function every(name: string, everyMs: number, work: () => Promise<void>): Promise<void> {
    let isFailing = false
    const attempt = async (): Promise<void> => {
      await work()
      if (isFailing) log.info({ task: name }, 'A background task works again.')
      isFailing = false
    }
    // An outage is logged when it starts, not once a second.
    return repeat(everyMs, signal, attempt, (error) => {
      if (!isFailing)
        log[isOutage(error) ? 'warn' : 'error'](
          { err: error, task: name },
          'A background task failed, and will be tried again.',
        )
      isFailing = true
    })
  }

  async function turn(lane: string, isExpress?: boolean): Promise<void> {
    try {
      const rendering = await runTurn(crawler, lane, isExpress)
      // Not awaited: the lane's next turn must not wait behind the browser.
      if (rendering) renderer.start(rendering)
    } catch (error) {
      log[isOutage(error) ? 'debug' : 'error'](
        { err: error, lane },
        'A lease could not be taken or released.',
      )
    }
  }

  const express = createExpressTurns(crawler, (lane) => turn(lane, true))
  const starting = every('express', EXPRESS_EVERY_MS, () => express.start())

  const { retainDays, retainHistoryDays } = settings
  let historyExpiredTo: number | undefined
  const backgroundTasks = [
    every('sweep', tickMs, () => sweep(store)),
    every('schedules', tickMs, () => fireSchedules(store)),
    every('alerts', 2 * tickMs, () => makeAlerts(store, signal)),
    every('overdue', 30 * tickMs, () => alertOverdueSchedules(store)),
    every('webhooks', tickMs, () => webhookSender.dispatch()),
    every('deadlines', 2 * tickMs, () => stopOverdueJobs(store)),
    every('lists', tickMs, () => writeLongLists(store, null, signal)),
    every('finish', 2 * tickMs, () => finishLargeJobs(store, signal)),
    every('backfill', 5 * tickMs, () => crawler.backfiller.run(signal)),
    every('unwatch', 5 * tickMs, () => unwatchAllDroppedUrls(store)),
    every('reextract', tickMs, () => reextract(crawler, signal)),
    every('purge', 5 * tickMs, () => purgeDeletedJobs(store, settings, signal)),
    every('deltas', 5 * tickMs, () => storePendingDeltas(store, signal)),
    every('index', 5 * tickMs, () => indexValues(store.database, signal)),
    retainDays !== undefined && every('retention', HOUR_MS, () => applyRetention(store, retainDays, signal)),
    retainHistoryDays !== undefined &&
      every('history', HOUR_MS, async () => {
        historyExpiredTo = await expireHistory(store, retainHistoryDays, signal, historyExpiredTo)
      }),
  ]

  const stopTurns = store.queue.consume(settings.concurrency, turn)

  return {
    async stop(): Promise<void> {
      stopping.abort()
      crawler.leases.recallAll()
      const overdue = setTimeout(() => crawler.halt(), GRACE_MS)
      await Promise.all([
        Promise.all([stopTurns(), starting.then(() => express.ended())]).then(() => renderer.close()),
        ...backgroundTasks.filter((running) => running !== false),
      ])
      await webhookSender.close()
      clearTimeout(overdue)
    },
  }
}
