import { afterAll, beforeAll, expect } from 'vitest'
import { buildApi } from '../../apps/api/app.ts'
import { fits } from '../../apps/api/validation.ts'
import { steadyClock } from '../../apps/core/clock.ts'
import { localQueue } from '../../apps/core/queue/local-queue.ts'
import { createReader } from '../../apps/core/reading/threads/reader.ts'
import { openTestDatabase, silentLog } from '../support/database.ts'

export const SETTINGS = {
  apiKeys: [],
  readKeys: [],
  adminKeys: [],
  userAgent: 'Treadlight/0.1.0',
  productToken: 'Treadlight',
  minDelayMs: 1000,
}

/** The schema with every object closed, so that a field missing from the reference fails a test. */
function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed)
  if (typeof schema !== 'object' || schema === null) return schema
  const copy = Object.fromEntries(Object.entries(schema).map(([key, inner]) => [key, closed(inner)]))
  return copy.type === 'object' && copy.properties ? { ...copy, additionalProperties: false } : copy
}

function isAsDescribed(request, reply, payload) {
  const described = request.routeOptions.schema?.response?.[reply.statusCode]
  const schema = described?.content ? described.content['application/json']?.schema : described
  const isJson = String(reply.getHeader('content-type')).startsWith('application/json')
  return !schema || !isJson || typeof payload !== 'string' || fits(closed(schema), JSON.parse(payload))
}

/** Calls to an API. Each JSON answer is checked against its route's schema. */
export function clientOf(app) {
  const undescribed = []
  app.addHook('onSend', async (request, reply, payload) => {
    if (!isAsDescribed(request, reply, payload)) undescribed.push(`${request.url}: ${payload}`)
  })

  async function send(method, url, payload?, headers?) {
    const reply = await app.inject({ method, url, payload, headers })
    expect(undescribed.splice(0)).toEqual([])
    return reply
  }

  async function call(method, url, payload?) {
    const reply = await send(method, url, payload)
    expect(reply.statusCode, reply.body).toBeLessThan(300)
    return reply.body ? reply.json() : undefined
  }

  /** Two items at a time, so that every list's cursor is tested. */
  async function list(url) {
    const items = []
    for (let cursor = ''; cursor !== null;) {
      const slice = await call('GET', `${url}${url.includes('?') ? '&' : '?'}limit=2&cursor=${cursor}`)
      items.push(...slice.items)
      cursor = slice.nextCursor
    }
    return items
  }

  return {
    app,
    send,
    call,
    list,
    get: (url) => call('GET', url),
    post: (url, body?) => call('POST', url, body),
  }
}

/** The detail of an answer that must be a problem with this status. */
export function problem(reply, status) {
  expect(reply.statusCode, reply.body).toBe(status)
  expect(reply.headers['content-type']).toMatch(/^application\/problem\+json/)
  expect(reply.json()).toMatchObject({ status, title: expect.any(String) })
  return reply.json().detail
}

/** An API on an empty database and with no worker, for the tests of one file. */
export function useApi() {
  const apps = []
  const api: any = {
    /** Another API on the same database. */
    async variant({ settings = {}, store = {}, ...others } = {}) {
      const app = await buildApi({
        store: { ...api.store, ...store },
        settings: { ...SETTINGS, ...settings },
        reader: api.reader,
        log: silentLog,
        preflight: () => Promise.reject(new Error('There is no worker.')),
        ...others,
      })
      apps.push(app)
      return clientOf(app)
    },
    query: (text, values) => api.store.database.pool.query(text, values),

    /** Writes a row as a worker would. Objects and lists become JSON. */
    async insert(table, row) {
      const values = Object.values(row).map((value) =>
        typeof value === 'object' && value !== null && !(value instanceof Date || value instanceof Uint8Array)
          ? JSON.stringify(value)
          : value,
      )
      const placeholders = values.map((_, index) => `$${index + 1}`)
      await api.query(
        `insert into ${table} (${Object.keys(row).join()}) values (${placeholders.join()})`,
        values,
      )
      return row
    },
  }
  beforeAll(async () => {
    api.store = { database: await openTestDatabase(), queue: localQueue(), clock: steadyClock() }
    api.reader = createReader({ threads: 1 })
    Object.assign(api, await api.variant())
  })
  afterAll(async () => {
    await Promise.all(apps.map((app) => app.close()))
    await Promise.all([api.reader.close(), api.store.queue.close(), api.store.database.close()])
  })
  return api
}
