import { v7 as uuid } from 'uuid'
import { expect, test } from 'vitest'
import { keyOf } from '../../apps/core/keys.ts'
import { problem, useApi } from './harness.ts'
import { at, seedSnapshot } from './seeds.ts'

const api = useApi()
const DAY = 86_400_000
const seen = (from, to = from) => ({ first_seen_at: at(from * DAY), last_seen_at: at(to * DAY) })
const idsAt = async (query) => (await api.list(`/snapshots?${query}`)).map((version) => version.id)

test('history is newest first, under any name of a series', async () => {
  const series = `shops/españa? 100% #${'長'.repeat(400)}`
  const url = 'https://shop.example/item?id=1&v=2'
  for (const [day, price] of [10, 12, 10].entries()) {
    const state = { series, url, host: 'shop.example', records: [{ price, day }], basis: {}, ...seen(day) }
    await api.insert('states', { id: uuid(), key: keyOf(series, url), ...state })
  }
  const history = await api.list(
    `/series/${encodeURIComponent(series)}/history?url=${encodeURIComponent(url)}`,
  )
  expect(history.map((state) => state.records[0].day)).toEqual([2, 1, 0])
  expect(await api.list('/series/unknown/history?url=shop.example')).toEqual([])
})

test('versions are listed, and the one known at a time is found', async () => {
  const url = 'https://shop.example/kettle'
  const first = await seedSnapshot(api, url, 'A', seen(0, 1))
  const second = await seedSnapshot(api, url, 'B', seen(3))
  const third = await seedSnapshot(api, url, 'A', seen(5))
  expect(await idsAt(`url=${url}`)).toEqual([third, second, first])
  expect(await idsAt(`url=${url}&at=2026-03-03T12:00:00Z`)).toEqual([first])
  expect(await idsAt(`url=${url}&at=2026-03-04T13:30:00+02:00`)).toEqual([first])
  expect(await idsAt(`url=${url}&at=2026-03-04`)).toEqual([second])
  expect(await idsAt(`url=${url}&at=2026-02-01`)).toEqual([])
  for (const moment of ['yesterday', '2026-02-30', '12:00']) {
    expect(problem(await api.send('GET', `/snapshots?url=${url}&at=${moment}`), 400)).toMatch(/^at must/)
  }
})

test('a URL that redirected finds the versions of where it led', async () => {
  const id = await seedSnapshot(api, 'https://new.example/toaster', 'moved')
  const [url, finalUrl] = ['https://old.example/toaster', 'https://new.example/toaster']
  const target = { final_key: keyOf(finalUrl), final_url: finalUrl, final_host: 'new.example' }
  const page = {
    key: uuid(),
    series: 's',
    page_key: keyOf(url),
    url_key: keyOf(url),
    url,
    host: 'old.example',
  }
  await api.insert('page_sources', { ...page, ...target, is_read: true, last_seen_at: at(0) })
  expect(await idsAt('url=old.example/toaster')).toEqual([id])
})

test('a body keeps its bytes, is labelled with their charset, and cannot run', async () => {
  const bytes = Buffer.from(`<script>1</script>${'caf\xe9 '.repeat(100)}`, 'latin1')
  const headers = { 'content-type': 'Text/HTML; charset=utf-8' }
  const id = await seedSnapshot(api, 'https://shop.example/latin', bytes, {
    headers,
    charset: 'windows-1252',
  })
  const reply = await api.send('GET', `/snapshots/${id}/body`)
  expect(reply.rawPayload).toEqual(bytes)
  expect(reply.headers).toMatchObject({
    'content-type': 'text/html; charset=windows-1252',
    'x-content-type-options': 'nosniff',
    'content-security-policy': expect.stringMatching(/^sandbox; default-src 'none'/),
  })
})

test("a site's unusable Content-Type does not reach our headers", async () => {
  const columns = { headers: { 'content-type': 'текст\r\n' }, charset: null }
  const id = await seedSnapshot(api, 'https://shop.example/odd', 'x', columns)
  expect((await api.send('GET', `/snapshots/${id}/body`)).headers['content-type']).toBe(
    'application/octet-stream',
  )
})

test('erasure takes one URL or one host, and refuses anything else', async () => {
  const ids = []
  for (const path of ['a', 'b']) ids.push(await seedSnapshot(api, `https://erase.example/${path}`, path))
  const statuses = () =>
    Promise.all(ids.map(async (id) => (await api.send('GET', `/snapshots/${id}/body`)).statusCode))
  for (const query of ['', 'url=erase.example/a&host=erase.example', 'host=erase.example/a']) {
    problem(await api.send('DELETE', `/snapshots?${query}`), 400)
  }
  await api.call('DELETE', '/snapshots?url=erase.example/a')
  expect(await statuses()).toEqual([404, 200])
  await api.call('DELETE', '/snapshots?host=www.Erase.example')
  expect(await statuses()).toEqual([404, 404])
})
