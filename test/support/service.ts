import { setTimeout as wait } from 'node:timers/promises'
import { afterAll, beforeAll, expect } from 'vitest'
import { readSettings } from '../../apps/service/read-settings.ts'
import { startService } from '../../apps/service/start.ts'
import { createFetcher } from '../../apps/core/http/fetcher.ts'
import { hasEnded } from '../../apps/core/jobs/outcomes.ts'
import { skippingClock } from './clock.ts'
import { openTestDatabase, silentLog } from './database.ts'
import { openSite, type Route } from './site.ts'

export const LOOPBACK = {
  PORT: '0',
  TREADLIGHT_MIN_DELAY_MS: '100',
  TREADLIGHT_ALLOW_NETWORKS: '127.0.0.1',
  TREADLIGHT_WEBHOOK_ALLOW_NETWORKS: '127.0.0.1',
}

/** Polls until `check` gives something. If it never does, the test's own time limit ends the wait. */
export async function until<T>(check: () => T | Promise<T>, limitMs = 50_000) {
  const deadline = performance.now() + limitMs
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs + 5, 50)) {
    const value = await check()
    if (value) return value
    if (performance.now() > deadline) throw new Error(`Waited in vain for ${check.toString()}`)
    await wait(pauseMs)
  }
}

/** Calls the API at `base` as a user would. */
export function apiAt(base: string) {
  async function send(method: string, path: string, body?: unknown, headers = {}) {
    const response = await fetch(base + path, {
      method,
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    })
    const text = await response.text()
    const isJson = /[/+]json(;|$)/.test(response.headers.get('content-type') ?? '')
    return {
      status: response.status,
      headers: response.headers,
      body: isJson && text ? JSON.parse(text) : text,
    }
  }

  async function call(method: string, path: string, body?: unknown) {
    const reply = await send(method, path, body)
    expect(reply.status, `${method} ${path}: ${JSON.stringify(reply.body)}`).toBeLessThan(300)
    return reply.body
  }

  const list = async (path: string): Promise<any[]> =>
    (await call('GET', `${path}${path.includes('?') ? '&' : '?'}limit=1000`)).items
  return {
    base,
    send,
    call,
    list,
    get: (path: string) => call('GET', path),
    post: (path: string, body?: unknown) => call('POST', path, body),
  }
}

let sitesOpened = 0

/**
 * A whole service in this process, on the embedded database and a clock that skips pauses.
 * Every host name leads to 127.0.0.1, so each practice site can be a host of its own.
 */
export async function startTestService(
  env: Record<string, string | undefined> = {},
  { clock = skippingClock(), openDatabase = openTestDatabase } = {},
) {
  const database = await openDatabase()
  const { settings } = readSettings({ PATH: process.env.PATH, ...LOOPBACK, ...env }, 'serve')
  const fetcher = createFetcher({ ...settings, lookup: async () => ['127.0.0.1'] })
  const service = await startService('serve', settings, silentLog, { database, clock, fetcher, tickMs: 50 })
  const api = apiAt(service.url!)

  /** While no turn is running, moves the clock on to the next one. */
  async function skipWait() {
    const { rows } = await database.pool.query(
      `SELECT bool_or(lease_until IS NOT NULL) AS busy, min(due_at) AS due,
              (SELECT bool_or(busy_until IS NOT NULL) FROM job_hosts WHERE open) AS rendering FROM hosts`,
    )
    const [{ busy, due, rendering }] = rows
    if (!busy && !rendering && due) clock.advanceTo(due.getTime())
  }

  /** Waits for a job's end, skipping its holds. */
  async function result(id: string) {
    await until(async () => {
      const { rows } = await database.pool.query('SELECT status FROM jobs WHERE id = $1', [id])
      return hasEnded(rows[0]?.status) || skipWait()
    })
    const job = await api.get(`/jobs/${id}`)
    const pages = await api.list(`/jobs/${id}/pages`)
    return { job, pages, page: (url: string) => pages.find((page) => page.url === url) }
  }

  return {
    ...api,
    clock,
    store: service.store,
    settings,
    result,
    skipWait,
    crawl: async (request: object) => result((await api.post('/jobs', request)).id),
    site: (routes: Record<string, Route>, host = `site${++sitesOpened}.example`) =>
      openSite(routes, { host, now: clock.now }),
    async stop() {
      await service.stop()
      await database.close()
    },
  }
}

export type TestService = Awaited<ReturnType<typeof startTestService>>

/** One service for all the tests of a file. It is there from the first test on. */
export function useTestService(env: Record<string, string | undefined> = {}) {
  const service = {} as TestService
  beforeAll(async () => void Object.assign(service, await startTestService(env)))
  afterAll(() => service.stop())
  return service
}
