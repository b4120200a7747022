import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Validator } from '@seriousme/openapi-schema-validator'
import { v7 as uuid } from 'uuid'
import { expect, onTestFinished, test } from 'vitest'
import { openApiYaml } from '../../apps/api/openapi.ts'
import { packagePath } from '../../apps/core/package-root.ts'
import { problem, useApi } from './harness.ts'
import { NOON, at, seedJob, seedRequest } from './seeds.ts'

const api = useApi()

test('openapi.yaml is current and valid', async () => {
  const document = await api.get('/openapi.json')
  const advice = 'Run npm run openapi'
  expect(readFileSync(packagePath('openapi.yaml'), 'utf8') === openApiYaml(api.app), advice).toBe(true)
  const validator = new Validator()
  expect(await validator.validate(document)).toEqual({ valid: true })
  expect(() => validator.resolveRefs()).not.toThrow()
})

test('the served description points at its own service, and the file at the default one', async () => {
  expect((await api.get('/openapi.json')).servers).toMatchObject([{ url: '/' }])
  expect(openApiYaml(api.app)).toContain('servers:\n  - url: http://localhost:3000\n')
})

test('every operation and field is described', async () => {
  const { paths, components } = await api.get('/openapi.json')
  const operations = Object.values(paths).flatMap(Object.values)
  expect(new Set(operations.map((operation) => operation.operationId)).size).toBe(operations.length)
  expect(operations.filter((operation) => !operation.operationId || !operation.summary)).toEqual([])
  const fields = Object.values(components.schemas).flatMap((schema) => Object.values(schema.properties ?? {}))
  const parameters = operations.flatMap((operation) => operation.parameters ?? [])
  expect([...fields, ...parameters].filter((each) => !each.description)).toEqual([])
})

test('health reports a queue that does not answer', async () => {
  expect(await api.get('/healthz')).toMatchObject({ status: 'ok', queue: 'up' })
  const stuck = await api.variant({ store: { queue: { waiting: () => new Promise(() => {}) } } })
  expect(await stuck.get('/healthz')).toMatchObject({ status: 'degraded', queue: 'away' })
})

test('health answers 503 while the database is read-only', async () => {
  await api.query('SET default_transaction_read_only = on')
  const reply = await api
    .send('GET', '/healthz')
    .finally(() => api.query('RESET default_transaction_read_only'))
  expect(problem(reply, 503)).toContain('read-only')
})

test('metrics come from the database', async () => {
  const id = await seedJob(api, {}, { status: 'running', pending: 40 })
  const request = (ms, columns) =>
    seedRequest(api, id, 'https://shop.example/', ms, { id: uuid({ msecs: NOON + ms }), ...columns })
  await request(-400_000, {})
  await request(-3000, {})
  await request(-2000, { http_status: 429, hold_ms: 9000 })
  await request(-1000, { error: 'wall' })
  await api.insert('hosts', { host: 'late.example', lane: 'late.example', due_at: at(-7000) })
  await api.insert('hosts', {
    host: 'held.example',
    lane: 'held.example',
    hold_until: at(9),
    blocked_at: at(0),
  })
  await api.insert('schedules', {
    id: uuid(),
    series: 's',
    job: {},
    next_run_at: at(-60_000),
    created_at: at(0),
  })

  const noon = await api.variant({ store: { clock: { now: () => NOON } } })
  const lines = (await noon.send('GET', '/metrics')).body.split('\n')
  const expected = [
    'recent_requests{outcome="ok"} 1',
    'recent_requests{outcome="refused"} 1',
    'recent_requests{outcome="wall"} 1',
    'recent_requests{outcome="timeout"} 0',
    'recent_holds 1',
    'backlog_pages 40',
    'turn_lateness_seconds 7',
    'hosts_held 1',
    'hosts_blocked 1',
    'schedules_overdue 1',
  ]
  expect(lines).toEqual(expect.arrayContaining(expected.map((line) => `treadlight_${line}`)))
})

test('the dashboard needs no key, and may load only itself', async () => {
  const dashboardFolder = mkdtempSync(join(tmpdir(), 'dashboard-'))
  onTestFinished(() => rmSync(dashboardFolder, { recursive: true }))
  const unbuilt = await api.variant({ dashboardFolder })
  expect(problem(await unbuilt.send('GET', '/'), 404)).toContain('npm run build')

  mkdirSync(join(dashboardFolder, 'assets'))
  for (const file of ['index.html', 'icon.svg', 'assets/app.js'])
    writeFileSync(join(dashboardFolder, file), file)
  const built = await api.variant({ dashboardFolder, settings: { apiKeys: ['key'] } })
  const files = {
    '/': 'index.html',
    '/icon.svg': 'icon.svg',
    '/assets/app.js': 'assets/app.js',
  }
  for (const [url, file] of Object.entries(files)) {
    const { body, headers } = await built.send('GET', url)
    expect(body).toBe(file)
    expect(headers['content-security-policy']).toContain("default-src 'self'")
  }
  expect((await built.send('GET', '/assets/app.js')).headers['cache-control']).toContain('immutable')
  expect((await api.send('GET', '/series')).headers['cache-control']).toBe('no-store')
  problem(await built.send('GET', '/assets/absent.js'), 404)
})
