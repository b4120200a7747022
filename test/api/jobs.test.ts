import { expect, test, vi } from 'vitest'
import { jobWaiters } from '../../apps/api/job-waiters.ts'
import { problem, useApi } from './harness.ts'
import { seedJob, seedPage } from './seeds.ts'

const api = useApi()
const urls = ['https://shop.example/a', 'https://shop.example/b']

test('a job is accepted with its defaults, and never shows its secret', async () => {
  const key = Buffer.from('twenty-four secret bytes').toString('base64')
  const webhook = { url: 'https://tool.example/hook', secret: `whsec_${key}` }
  const reply = await api.send('POST', '/jobs', { urls, name: 'watch', webhook })
  expect(reply.statusCode).toBe(202)
  expect(reply.json()).toMatchObject({
    series: 'watch',
    status: 'queued',
    counts: { pending: 2, fetched: 0 },
    spec: { maxAttempts: 4, personalData: 'redact', webhook: { url: webhook.url } },
  })
  expect(await api.get(reply.headers.location)).toEqual(reply.json())
  expect(reply.body + JSON.stringify(await api.list('/jobs'))).not.toContain(key)
})

test('an Idempotency-Key gives one job for one body, however it is spelt', async () => {
  const headers = { 'idempotency-key': 'once', 'content-type': 'application/json' }
  const bodies = ['{"urls":["a.example"],"maxPages":2}', '{ "maxPages": 2.0, "urls": ["a.example"] }']
  const replies = await Promise.all(
    [...bodies, ...bodies].map((body) => api.send('POST', '/jobs', body, headers)),
  )
  expect(replies.map((reply) => reply.statusCode)).toEqual([202, 202, 202, 202])
  expect(new Set(replies.map((reply) => reply.json().id)).size).toBe(1)
  expect(problem(await api.send('POST', '/jobs', { urls }, headers), 422)).toContain('Idempotency-Key')
})

test('a long list of URLs keeps its order, and each URL gets one task', async () => {
  const many = Array.from({ length: 10_001 }, (_, index) => `https://shop${index % 7}.example/${index}`)
  const { id } = await api.post('/jobs', { urls: many })
  await api.get(`/jobs/${id}/pages`)
  const { rows } = await api.query(
    'SELECT p.url FROM tasks t JOIN pages p ON p.id = t.page_id WHERE t.job_id = $1 ORDER BY t.rank',
    [id],
  )
  expect(rows.map(({ url }) => url)).toEqual(many)
})

test('pause, resume, cancel and delete', async () => {
  const { id } = await api.post('/jobs', { urls })
  expect((await api.post(`/jobs/${id}/pause`)).status).toBe('paused')
  expect((await api.post(`/jobs/${id}/resume`)).status).toBe('queued')
  expect(await api.post(`/jobs/${id}/cancel`)).toMatchObject({ status: 'cancelled', counts: { skipped: 2 } })
  problem(await api.send('POST', `/jobs/${id}/resume`), 409)
  await api.call('DELETE', `/jobs/${id}`)
  for (const path of ['', '/pages', '/hosts', '/requests', '/health', '/export', '/report']) {
    problem(await api.send('GET', `/jobs/${id}${path}`), 404)
  }
  expect((await api.list('/jobs')).map((job) => job.id)).not.toContain(id)
})

test('retry and reextract make new jobs from an old one', async () => {
  const id = await seedJob(api, { name: 'second chance' })
  await seedPage(api, id, urls[0])
  await seedPage(api, id, urls[1], { outcome: 'failed', reason_code: 'timeout', reason_message: 'Too slow.' })
  expect(await api.post(`/jobs/${id}/retry`)).toMatchObject({
    kind: 'retry',
    sourceJobId: id,
    series: 'second chance',
    counts: { pending: 1 },
  })
  const extract = { fields: { title: 'h1' } }
  expect(await api.post(`/jobs/${id}/reextract`, { extract })).toMatchObject({
    kind: 'reextract',
    spec: { extract },
  })
  problem(await api.send('POST', `/jobs/${id}/reextract`, { extract: { fields: { title: 'h1[' } } }), 400)
})

test('jobs are listed newest first, and filtered', async () => {
  const ids = []
  for (const status of ['failed', 'completed', 'failed', 'failed']) {
    ids.unshift(await seedJob(api, { series: 'listed' }, { status }))
  }
  expect((await api.list('/jobs?series=listed')).map((job) => job.id)).toEqual(ids)
  expect(await api.list('/jobs?series=listed&status=failed')).toHaveLength(3)
  expect((await api.get('/jobs?series=listed&limit=4')).nextCursor).toBeNull()
})

test('the ETag holds until the job changes', async () => {
  const { id } = await api.post('/jobs', { urls })
  const { etag } = (await api.send('GET', `/jobs/${id}`)).headers
  const poll = (tag) => api.send('GET', `/jobs/${id}`, undefined, { 'if-none-match': tag })
  expect(await poll(etag)).toMatchObject({ statusCode: 304, body: '' })
  expect((await poll(`"other", W/${etag}`)).statusCode).toBe(304)
  await api.post(`/jobs/${id}/pause`)
  expect((await poll(etag)).statusCode).toBe(200)
})

test('wait ends when its time is up, or when the job ends', async () => {
  const { id } = await api.post('/jobs', { urls })
  const waiting = api.get(`/jobs/${id}?wait=60`)
  expect((await api.get(`/jobs/${id}?wait=0.15`)).status).toBe('queued')
  await api.post(`/jobs/${id}/cancel`)
  expect((await waiting).status).toBe('cancelled')
})

test('waiters share one poll, which stops with the last of them', async () => {
  vi.useFakeTimers()
  const unfinished = vi.fn().mockResolvedValueOnce(['a', 'b']).mockResolvedValue([])
  const wait = jobWaiters(unfinished)
  const all = Promise.all(['a', 'b', 'a', 'a'].map((id) => wait(id, 60_000, new AbortController().signal)))
  await vi.advanceTimersByTimeAsync(10_000)
  vi.useRealTimers()
  await all
  expect(unfinished.mock.calls).toEqual([[['a', 'b']], [['a', 'b']]])
})

test('shutdown answers those who wait', async () => {
  const { id } = await api.post('/jobs', { urls })
  const { app } = await api.variant()
  const arrived = new Promise((resolve) => app.addHook('preHandler', async () => resolve(null)))
  const waiting = fetch(`${await app.listen({ host: '127.0.0.1', port: 0 })}/jobs/${id}?wait=60`)
  await arrived
  await app.close()
  expect((await (await waiting).json()).status).toBe('queued')
}, 20_000)
