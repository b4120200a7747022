import { describe, expect, test } from 'vitest'
import { headersKey } from '../../apps/core/records/record.ts'
import { problem, useApi } from './harness.ts'

const api = useApi()
const url = (name) => `https://shop.example/${name}`
const secretOf = (text) => `whsec_${Buffer.from(text.repeat(24)).toString('base64')}`
const request = { job: { urls: [url('a'), { url: url('b'), meta: 7 }] }, everySeconds: 3600 }

async function watch(job = {}) {
  const schedule = await api.post('/schedules', { ...request, job: { ...request.job, ...job } })
  return { ...schedule, path: `/schedules/${schedule.id}` }
}

const tagOf = async (path) => (await api.send('GET', path)).headers.etag
const rowOf = async (table, id) => (await api.query(`select * from ${table} where id = $1`, [id])).rows[0]
const statuses = (replies) => replies.map((reply) => reply.statusCode).toSorted()

/** A run that has ended with every page failed. */
async function failedRun(path) {
  const { id } = await api.post(`${path}/run`)
  await api.post(`/jobs/${id}/cancel`)
  await api.query(`update pages set outcome = 'failed' where job_id = $1`, [id])
  return id
}

describe("a schedule's URLs", () => {
  test('change alone, and are taken as people type them', async () => {
    const { path, job, nextRunAt } = await watch({ name: 'Shop', maxPages: 5 })
    const changes = {
      add: [' Shop.example/c#top ', '', { url: url('c'), meta: { sku: '007' } }, url('b')],
      remove: ['SHOP.example/a', url('never-there')],
    }
    const urls = [
      { url: url('b'), meta: 7 },
      { url: url('c'), meta: { sku: '007' } },
    ]
    const changed = await api.post(`${path}/urls`, changes)
    expect(changed).toMatchObject({ added: 1, removed: 1, urlCount: 2, nextRunAt })
    expect(changed.job).toEqual({ ...job, urls })
    expect(await api.post(`${path}/urls`, changes)).toMatchObject({ added: 0, removed: 0, job: { urls } })
    const relabelled = await api.post(`${path}/urls`, { add: [{ url: url('b'), meta: null }] })
    expect(relabelled.job.urls).toEqual([{ url: url('b'), meta: null }, urls[1]])
  })

  test.each([
    [{}, /^Give add, remove or both/],
    [{ add: url('c') }, /^add/],
    [{ add: [url('c'), 'ftp://shop.example/'] }, /^add\[1\].*not a usable URL/],
    [{ add: [url('a')], remove: ['shop.example/a'] }, /both add and remove/],
    [{ remove: [url('a'), { url: url('b') }] }, /no URL/],
    [{ add: Array.from({ length: 99_999 }, (_, index) => url(index)) }, /100,001 URLs; the limit is 100,000/],
  ])('stay as they are after a refused change (%#)', async (changes, detail) => {
    const { path, job } = await watch()
    expect(problem(await api.send('POST', `${path}/urls`, changes), 400)).toMatch(detail)
    expect((await api.get(path)).job).toEqual(job)
  })

  test('lose none of the changes made at once, and never the last URL', async () => {
    const { path } = await watch()
    const removals = ['a', 'b'].map((name) => api.send('POST', `${path}/urls`, { remove: [url(name)] }))
    expect(statuses(await Promise.all(removals))).toEqual([200, 400])
    await Promise.all([1, 2, 3, 4].map((name) => api.post(`${path}/urls`, { add: [url(name)] })))
    expect((await api.get(path)).urlCount).toBe(5)
  })
})

test("an edit keeps the webhook's secret until it gives another, or drops the webhook", async () => {
  const { id, path, job } = await watch({ webhook: { url: 'tool.example/hook', secret: secretOf('a') } })
  async function secretAfter(webhook) {
    await api.call('PATCH', path, { job: { ...job, webhook } })
    return (await rowOf('schedules', id)).webhook_secret
  }
  expect(await secretAfter(job.webhook)).toBe(secretOf('a'))
  expect(await secretAfter({ ...job.webhook, secret: secretOf('b') })).toBe(secretOf('b'))
  const weak = { job: { ...job, webhook: { ...job.webhook, secret: ' ' } } }
  expect(problem(await api.send('PATCH', path, weak), 400)).toMatch(/secret must be whsec_/)
  expect(await secretAfter(undefined)).toBeNull()
  expect(problem(await api.send('PATCH', path, { job }), 400)).toMatch(/^job.webhook.secret is required/)
  expect(problem(await api.send('POST', '/jobs', job), 400)).toMatch(/secret/)
})

describe('If-Match', () => {
  test('refuses each kind of edit to a schedule that has been edited since, but not run', async () => {
    const { path } = await watch()
    const headers = { 'if-match': await tagOf(path) }
    await api.post(`${path}/run`)
    const edited = await api.send('POST', `${path}/urls`, { add: [url('c')] }, headers)
    expect([edited.statusCode, edited.headers.etag]).toEqual([200, await tagOf(path)])
    expect(problem(await api.send('PATCH', path, { paused: true }, headers), 412)).toMatch(/edited since/)
    problem(await api.send('POST', `${path}/urls`, { add: [url('d')] }, headers), 412)
    problem(await api.send('DELETE', path, undefined, headers), 412)
    expect(await api.get(path)).toMatchObject({ paused: false, urlCount: 3 })
  })

  test('lets one of several edits from the same tag through', async () => {
    const { path } = await watch()
    await api.call('PUT', '/hosts/race.example/policy', {})
    const [ofSchedule, ofPolicy] = [await tagOf(path), await tagOf('/hosts/race.example')]
    const replies = [100, 200, 300].flatMap((figure) => [
      api.send('PATCH', path, { everySeconds: figure }, { 'if-match': ofSchedule }),
      api.send('PUT', '/hosts/race.example/policy', { delayMs: figure }, { 'if-match': ofPolicy }),
    ])
    expect(statuses(await Promise.all(replies))).toEqual([200, 200, 412, 412, 412, 412])
  })

  test.each([
    ['*', 200],
    ['"other", "TAG"', 200],
    ['W/"TAG"', 200],
    ['"other"', 412],
    ['TAG', 400],
    ['', 400],
  ])('of %j gives %i', async (form, status) => {
    const { path } = await watch()
    const headers = { 'if-match': form.replace('TAG', (await tagOf(path)).slice(1, -1)) }
    expect((await api.send('PATCH', path, { paused: true }, headers)).statusCode).toBe(status)
  })

  test("goes by a host's policy, and not by its crawling", async () => {
    const put = (policy, tag?) =>
      api.send('PUT', '/hosts/calm.example/policy', policy, tag && { 'if-match': tag })
    expect(problem(await put({}, '*'), 412)).toMatch(/not known/)
    const { etag } = (await put({ window: { to: '05:00', from: '1:00' }, delayMs: 5000 })).headers
    await api.query(`update hosts set last_response_at = now(), fence = 9 where host = 'calm.example'`)
    expect(await tagOf('/hosts/calm.example')).toBe(etag)
    expect((await put({ delayMs: 6000 }, etag)).statusCode).toBe(200)
    problem(await put({ delayMs: 7000 }, etag), 412)
    expect((await api.get('/hosts/calm.example')).policy).toEqual({ delayMs: 6000 })
  })
})

describe('Idempotency-Key', () => {
  async function idsOf(path, body, key) {
    const replies = await Promise.all(
      [1, 2, 3].map(() => api.send('POST', path, body, { 'idempotency-key': key })),
    )
    return [...new Set(replies.map((reply) => reply.json().id))]
  }

  test('makes one schedule, until that is deleted', async () => {
    const ids = await idsOf('/schedules', request, 'once')
    expect(ids).toEqual([expect.any(String)])
    problem(
      await api.send('POST', '/schedules', { ...request, paused: true }, { 'idempotency-key': 'once' }),
      422,
    )
    await api.call('DELETE', `/schedules/${ids[0]}`)
    expect(await idsOf('/schedules', request, 'once')).not.toEqual(ids)
  })

  test.each([
    ['/jobs', 'plain', '"plain"'],
    ['/schedules', 'a"b\\c', '"a\\"b\\\\c"'],
    ['/jobs', 'k'.repeat(255), `"${'k'.repeat(255)}"`],
  ])('is the same in quotes, also where it was stored with them: %s %#', async (path, bare, quoted) => {
    const body = path === '/jobs' ? request.job : request
    const ids = await idsOf(path, body, quoted)
    expect(ids).toEqual([expect.any(String)])
    expect(await idsOf(path, body, bare)).toEqual(ids)
    await api.query(`update ${path.slice(1)} set idempotency_key = $2 where id = $1`, [ids[0], quoted])
    for (const key of [bare, quoted]) expect(await idsOf(path, body, key)).toEqual(ids)
  })

  test('has at most 255 characters', async () => {
    const reply = await api.send('POST', '/schedules', request, { 'idempotency-key': 'k'.repeat(256) })
    expect(problem(reply, 400)).toContain('255')
  })

  test('makes one retry', async () => {
    const { path } = await watch()
    const [first, second] = [await failedRun(path), await failedRun(path)]
    expect(await idsOf(`/jobs/${first}/retry`, undefined, 'again')).toEqual([expect.any(String)])
    problem(await api.send('POST', `/jobs/${second}/retry`, undefined, { 'idempotency-key': 'again' }), 422)
  })

  test('makes one re-extraction', async () => {
    const path = `/jobs/${await failedRun((await watch()).path)}/reextract`
    const rules = (selector) => ({ extract: { fields: { title: selector } } })
    expect(await idsOf(path, rules('h1'), 'reread')).toEqual([expect.any(String)])
    problem(await api.send('POST', path, rules('h2'), { 'idempotency-key': 'reread' }), 422)
  })
})

test('a schedule has a series of its own, unless its job names one', async () => {
  const unnamed = [await watch(), await watch({ name: ' ', series: ' ' })]
  expect(unnamed.map(({ series }) => series)).toEqual(unnamed.map(({ id }) => id))
  expect((await watch({ name: 'Shop' })).series).toBe('Shop')
  expect((await watch({ series: 'prices' })).series).toBe('prices')
})

test('a series is listed from the moment that its schedule is made', async () => {
  const { series } = await watch({ extract: { fields: { title: 'h1' } } })
  expect(await api.get(`/series/${series}`)).toMatchObject({ fields: ['title'], lastRun: null })
})

test('URLs dropped during a run are remembered, until they are added again', async () => {
  const { id, path, job } = await watch()
  const dropped = async () => (await rowOf('schedules', id)).dropped_urls
  await api.post(`${path}/run`)
  await api.post(`${path}/urls`, { add: [url('c')], remove: [url('a')] })
  await api.call('PATCH', path, { job: { ...job, urls: [url('c')] } })
  expect(await dropped()).toEqual([url('a'), url('b')])
  await api.post(`${path}/urls`, { add: [url('a'), url('b')] })
  expect(await dropped()).toBeNull()
})

test('after edits of the headers, runs and their retries keep the key of the first ones', async () => {
  const { id, path, job } = await watch({ headers: { 'Accept-Language': 'de' } })
  await api.call('PATCH', path, { job: { ...job, maxPages: 9 } })
  expect((await rowOf('schedules', id)).headers_key).toBeNull()
  for (const language of ['fr', 'es']) {
    await api.call('PATCH', path, { job: { ...job, headers: { 'accept-language': language } } })
  }
  const run = await failedRun(path)
  const retry = await api.post(`/jobs/${run}/retry`)
  for (const jobId of [run, retry.id]) {
    expect((await rowOf('jobs', jobId)).headers_key).toBe(headersKey({ 'accept-language': 'de' }))
  }
})

test("a window's zone may not mislead, unless the policy already has it", async () => {
  const path = '/hosts/night.example/policy'
  const policy = { window: { from: '22:00', to: '05:00', timezone: 'BST' } }
  expect(problem(await api.send('PUT', path, policy), 400)).toMatch(/^window.timezone.*Europe\/London/)
  await api.call('PUT', path, {})
  await api.query(`update hosts set policy = $1 where host = 'night.example'`, [JSON.stringify(policy)])
  expect((await api.call('PUT', path, { ...policy, delayMs: 5000 })).policy).toMatchObject(policy)
})
