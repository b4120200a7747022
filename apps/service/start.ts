import type { Logger } from 'pino'
import type { Clock } from '../core/clock.ts'
import type { Fetcher } from '../core/http/fetcher.ts'
import { localQueue } from '../core/queue/local-queue.ts'
import type { TurnQueue } from '../core/queue/turn-queue.ts'
import { createReader } from '../core/reading/threads/reader.ts'
import { reasonOf } from '../core/reason.ts'
import { RequestError } from '../core/request-error.ts'
import { repeat } from '../core/repeat.ts'
import type { Settings } from '../core/settings.ts'
import type { Store } from '../core/store/store.ts'
import { databaseClock } from '../core/store/db/database-clock.ts'
import type { Database } from '../core/store/db/database.ts'
import { openDatabase } from '../core/store/db/open.ts'
import { createCrawler, type Crawler } from '../worker/crawler.ts'
import { preflight } from '../worker/preflight.ts'
import { startWorker } from '../worker/worker.ts'
import { httpUrl } from './addresses.ts'
import type { Role } from './read-settings.ts'

export interface Service {
  /** Where the API listens; undefined for a worker. */
  url: string | undefined
  store: Store
  stop(): Promise<void>
}

/** Parts that a test or the demo may supply. A database that is supplied is not closed. */
export interface BroughtParts {
  database?: Database
  clock?: Clock
  fetcher?: Fetcher
  tickMs?: number
}

type Stop = () => Promise<unknown>

const SYNCHRONISE_EVERY_MS = 30_000

/** BullMQ and the API are loaded only by the roles that use them, which keeps the others small. */
async function openQueue({ redisUrl }: Settings, log: Logger): Promise<TurnQueue> {
  if (redisUrl === undefined) return localQueue()
  const { openRedisQueue } = await import('../core/queue/redis-queue.ts')
  return openRedisQueue(redisUrl, log)
}

async function followDatabaseClock(database: Database, stops: Stop[]): Promise<Clock> {
  const clock = await databaseClock(database)
  const stopped = new AbortController()
  // While the database is unreachable the clock runs on as it was, and the background tasks report the outage.
  const following = repeat(
    SYNCHRONISE_EVERY_MS,
    stopped.signal,
    () => clock.synchronise(),
    () => {},
  )
  stops.push(() => {
    stopped.abort()
    return following
  })
  return clock
}

async function listen(crawler: Crawler, stops: Stop[]): Promise<string> {
  const { store, settings, reader, log } = crawler
  const { buildApi } = await import('../api/app.ts')
  const api = await buildApi({
    store,
    settings,
    reader,
    log,
    preflight: (url, purpose) => preflight(crawler, url, purpose),
  })
  stops.push(() => api.close())
  const { bind, port } = settings
  try {
    await api.listen({ host: bind, port })
  } catch (error) {
    throw new RequestError(
      'invalid',
      `The API cannot listen on ${bind} port ${port} (${reasonOf(error)}). Set PORT or TREADLIGHT_BIND.`,
    )
  }
  const address = api.server.address()
  return httpUrl(bind, typeof address === 'object' && address ? address.port : port)
}

/** Wires the parts of one process together and starts them. They stop in the reverse order. */
export async function startService(
  role: Role,
  settings: Settings,
  log: Logger,
  brought: BroughtParts = {},
): Promise<Service> {
  const stops: Stop[] = []
  async function stop(): Promise<void> {
    for (const stopPart of stops.splice(0).toReversed()) await stopPart()
  }

  try {
    const database = brought.database ?? (await openDatabase({ ...settings, log }))
    if (!brought.database) stops.push(() => database.close())
    const queue = await openQueue(settings, log)
    stops.push(() => queue.close())
    const store = { database, queue, clock: brought.clock ?? (await followDatabaseClock(database, stops)) }
    const reader = createReader({ threads: role === 'api' ? 1 : settings.readThreads })
    stops.push(() => reader.close())
    const crawler = createCrawler({ store, settings, reader, log, fetcher: brought.fetcher })
    stops.push(() => crawler.close())

    const url = role === 'worker' ? undefined : await listen(crawler, stops)
    if (role !== 'api') {
      const worker = await startWorker(crawler, brought.tickMs)
      stops.push(() => worker.stop())
    }
    if (settings.signing) {
      const { agent, key, standbyKey } = settings.signing
      log.info({ agent, keyId: key.id, standbyKeyId: standbyKey?.id }, 'Requests to sites are signed.')
    }
    return { url, store, stop }
  } catch (error) {
    await stop()
    if (error instanceof RequestError) throw error
    log.debug({ stack: error instanceof Error ? error.stack : undefined }, 'The start failed.')
    throw new RequestError(
      'unavailable',
      `The service cannot start (${reasonOf(error)}). Set TREADLIGHT_LOG_LEVEL=debug to see where it failed.`,
    )
  }
}
