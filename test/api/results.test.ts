import { v7 as uuid } from 'uuid'
import { expect, test } from 'vitest'
import { keyOf } from '../../apps/core/keys.ts'
import { problem, useApi } from './harness.ts'
import { at, seedJob, seedPage, seedRequest } from './seeds.ts'

const api = useApi()
const urlsOf = (items) => items.map((item) => item.url)
const failed = (status) => ({ outcome: 'failed', reason_code: 'http_error', http_status: status })

test('any JSON comes back as meta', async () => {
  const metas = [null, 0, false, '', 'text', [1], { z: 1, a: { b: [] } }]
  const urls = metas.map((meta, index) => ({ url: `shop.example/${index}`, meta }))
  const { id } = await api.post('/jobs', { urls })
  const pages = await api.list(`/jobs/${id}/pages`)
  expect(JSON.stringify(pages.map((page) => page.meta))).toBe(JSON.stringify(metas))
  expect(pages[0]).toMatchObject({ outcome: 'pending', finalUrl: null, reason: null, records: [], diff: [] })
  expect(await api.list(`/jobs/${id}/hosts`)).toMatchObject([
    { host: 'shop.example', counts: { pending: 7 } },
  ])
})

test('pages give their records in field order, from their own row or their page version', async () => {
  const id = await seedJob(api)
  const state = await api.insert('states', {
    id: uuid(),
    key: keyOf('s', 'u'),
    series: 's',
    url: 'u',
    host: 'h',
    records: [{ zinc: 1, a: 2 }],
    basis: {},
    first_seen_at: at(0),
    last_seen_at: at(0),
  })
  await seedPage(api, id, 'https://a.example/1', { state_id: state.id, change: 'new' })
  await seedPage(api, id, 'https://a.example/2', { records: [{ b: 3 }], final_url: 'https://a.example/two' })
  await seedPage(api, id, 'https://b.example/3', { state_id: uuid(), snapshot_id: uuid() })
  await seedPage(api, id, 'https://b.example/4', { ...failed(404), reason_message: 'It answered 404.' })
  const pages = await api.list(`/jobs/${id}/pages`)
  expect(JSON.stringify(pages.map((page) => page.records))).toBe('[[{"zinc":1,"a":2}],[{"b":3}],[],[]]')
  expect(pages.map((page) => new URL(page.finalUrl).pathname)).toEqual(['/1', '/two', '/3', '/4'])
  expect(pages[2].snapshotId).toBeNull()
  expect(pages[3].reason).toEqual({ code: 'http_error', message: 'It answered 404.' })

  const only = async (filter) => urlsOf(await api.list(`/jobs/${id}/pages?${filter}`))
  expect(await only('change=new')).toEqual(['https://a.example/1'])
  expect(await only('change=gone')).toEqual([])
  expect(await only('outcome=fetched&host=WWW.B.example')).toEqual(['https://b.example/3'])
  expect(await only('url=a.example/2')).toEqual(['https://a.example/2'])
})

test('requests are listed oldest first for a job, and newest first for a host', async () => {
  const [id, other] = [await seedJob(api), await seedJob(api)]
  await api.insert('hosts', { host: 'log.example', lane: 'log.example' })
  for (const [index, jobId] of [id, other, id, null, id].entries()) {
    // All within one millisecond, which a cursor must still tell apart.
    await seedRequest(api, jobId, `https://log.example/${index}`, 0, {
      started_at: `2026-03-01 12:00:00.00010${index}Z`,
    })
  }
  const paths = async (url) => urlsOf(await api.list(url)).map((each) => each.at(-1))
  expect(await paths(`/jobs/${id}/requests`)).toEqual(['0', '2', '4'])
  expect(await paths('/hosts/log.example/requests')).toEqual(['4', '3', '2', '1', '0'])
})

test('missing leaves out hosts where links may have been hidden', async () => {
  const hosts = ['whole', 'gone', 'broken', 'capped', 'mapless']
  const series = { series: 'missing' }
  const last = await seedJob(api, series)
  for (const host of hosts) {
    for (const path of ['', 'dropped']) await seedPage(api, last, `https://${host}.example/${path}`)
  }
  await seedPage(api, last, 'https://whole.example/never-fetched', failed(404))
  await seedJob(api, series, { kind: 'retry' })
  await seedJob(api, series, { deleted_at: at(0) })
  const running = await seedJob(api, series, { status: 'running' })

  const id = await seedJob(api, series)
  const fates = { gone: failed(404), broken: failed(500) }
  for (const host of hosts) await seedPage(api, id, `https://${host}.example/`, fates[host])
  await api.query("update job_hosts set capped = true where job_id = $1 and host = 'capped.example'", [id])
  const sitemap = { url: 'https://mapless.example/map.xml', problem: 'It answered 503.' }
  await api.insert('job_sitemaps', { job_id: id, url_key: keyOf(sitemap.url), ...sitemap })

  expect(urlsOf(await api.list(`/jobs/${id}/missing`))).toEqual([
    'https://whole.example/dropped',
    'https://gone.example/dropped',
  ])
  expect(await api.list(`/jobs/${last}/missing`)).toEqual([])
  expect(await api.list(`/jobs/${id}/sitemaps`)).toEqual([{ ...sitemap, entries: null }])
  problem(await api.send('GET', `/jobs/${running}/missing`), 409)

  await api.query("update job_sitemaps set url = 'https://files.example/map.xml' where job_id = $1", [id])
  expect(await api.list(`/jobs/${id}/missing`)).toEqual([])
})

test('deliveries show their attempts', async () => {
  const id = await seedJob(api)
  const attempts = [{ at: at(0).toISOString(), httpStatus: 500, error: null }]
  for (const status of ['delivered', 'pending', 'pending']) {
    const event = { type: 'page.changed', payload: {}, status, attempts, created_at: at(0) }
    await api.insert('deliveries', { id: uuid(), job_id: id, ...event })
  }
  expect(await api.list(`/jobs/${id}/deliveries`)).toHaveLength(3)
  expect(await api.list(`/jobs/${id}/deliveries?status=delivered`)).toMatchObject([{ attempts }])
})

test('health warns of a field that is no longer found', async () => {
  const request = { series: 'health', extract: { fields: { price: 'b' } } }
  await seedJob(api, request, { fetched: 10, health: { price: { filled: 9, empty: 1, outOfRange: 0 } } })
  const price = { filled: 1, empty: 9, outOfRange: 0 }
  const id = await seedJob(api, request, { health: { price } })
  expect(await api.get(`/jobs/${id}/health`)).toMatchObject({
    fields: { price },
    warnings: [{ field: 'price' }],
  })
})
