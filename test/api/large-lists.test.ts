import { v7 as uuid } from 'uuid'
import { expect, test } from 'vitest'
import { keyOf } from '../../apps/core/keys.ts'
import { loadTasks } from '../../apps/core/store/jobs/open-work.ts'
import { withinBytes } from '../../apps/core/store/queries/listing.ts'
import { useApi } from './harness.ts'
import { at, seedJob, seedPage, seedRequest } from './seeds.ts'

const api = useApi()
const LARGE = 'x'.repeat(1_500_000)
const url = 'https://shop.example/list'

/** Each writes one large item, and gives the list that it is in. */
const LISTS = {
  async history(nth) {
    const seen = { first_seen_at: at(nth), last_seen_at: at(nth) }
    const version = { series: 'large', url, host: 'shop.example', records: [{ LARGE }], basis: {}, ...seen }
    await api.insert('states', { id: uuid(), key: keyOf('large', url), ...version })
    return `/series/large/history?url=${url}`
  },
  async pages(nth, job) {
    const diff = [{ record: 0, field: 'text', before: LARGE, after: null }]
    await seedPage(api, job, url + nth, nth % 2 ? { diff } : { records: [{ LARGE }] })
    return `/jobs/${job}/pages?outcome=fetched`
  },
  async deliveries(nth, job) {
    const payload = { type: 'page.changed', timestamp: at(nth), data: { LARGE } }
    const delivery = { job_id: job, type: 'page.changed', payload, status: 'delivered', created_at: at(nth) }
    await api.insert('deliveries', { id: uuid(), ...delivery })
    return `/jobs/${job}/deliveries?status=delivered`
  },
  async jobs() {
    await seedJob(api, { series: 'large' }, { warnings: [{ code: 'field_empty', message: LARGE }] })
    return '/jobs?series=large'
  },
  async requests(nth, job) {
    await seedRequest(api, job, url + LARGE, nth)
    return `/jobs/${job}/requests?limit=100`
  },
}

test.for(Object.keys(LISTS))('large %s come in shorter slices, with none lost', async (name) => {
  const job = await seedJob(api)
  let path
  for (let nth = 0; nth < 7; nth++) path = await LISTS[name](nth, job)
  const sizes = []
  let cursor = ''
  while (cursor !== null) {
    const slice = await api.get(`${path}&cursor=${cursor}`)
    sizes.push(slice.items.length)
    cursor = slice.nextCursor
  }
  expect(sizes).toEqual([3, 3, 1])
})

test('the rows after a full slice are not measured', async () => {
  const failsFromTheTenth = 'select n, 2000000 + 0 / (10 - n) as bytes from generate_series(1, 100) n'
  expect((await api.query(withinBytes(failsFromTheTenth))).rows.map(({ n }) => n)).toEqual([1, 2])
})

test('a lane loads fewer tasks at a time when they are large', async () => {
  const jobId = await seedJob(api)
  for (const [host, body] of [
    ['small', ''],
    ['large', 'x'.repeat(40_000)],
  ])
    for (const rank of [4, 3, 2, 1])
      await api.insert('tasks', { job_id: jobId, host, kind: 'page', rank, url, state: { post: { body } } })
  const windows = await loadTasks(
    api.store.database,
    ['small', 'large'].map((host) => ({ jobId, host, size: 3 })),
  )
  expect(windows.map((tasks) => tasks.map(({ rank }) => rank))).toEqual([
    ['1', '2', '3'],
    ['1', '2'],
  ])
})
