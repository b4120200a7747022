import { expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'
import { at } from './seeds.ts'

const api = useApi()
const job = { urls: ['shop.example/a', { url: 'shop.example/b', meta: 7 }] }

test('a schedule is made, read, edited and deleted', async () => {
  const secret = `whsec_${Buffer.from('twenty-four secret bytes').toString('base64')}`
  const request = { job: { ...job, webhook: { url: 'tool.example/hook', secret } }, cron: '0 6 * * *' }
  const reply = await api.send('POST', '/schedules', request)
  const { id, series } = reply.json()
  expect([reply.statusCode, reply.headers.location]).toEqual([201, `/schedules/${id}`])
  expect(reply.json()).toMatchObject({ timezone: 'UTC', urlCount: 2, job: { urls: [{}, { meta: 7 }] } })
  expect(reply.body).not.toContain(secret)

  const [listed] = await api.list('/schedules')
  expect(listed).toMatchObject({ id, urlCount: 2, nextRunAt: expect.stringContaining('T06:00:00') })
  expect(listed.job).toBeUndefined()

  const changes = { job: { name: 'renamed', urls: ['shop.example/c'] }, everySeconds: 60, paused: true }
  const edited = await api.call('PATCH', `/schedules/${id}`, changes)
  expect(edited).toMatchObject({
    series,
    name: 'renamed',
    urlCount: 1,
    cron: null,
    everySeconds: 60,
    paused: true,
  })

  const moved = await api.send('PATCH', `/schedules/${id}`, { job: { ...job, series: 'another' } })
  expect(problem(moved, 400)).toMatch(/^job.series/)

  await api.call('DELETE', `/schedules/${id}`)
  problem(await api.send('GET', `/schedules/${id}`), 404)
})

test("a schedule's job can be posted again as it is", async () => {
  const made = await api.post('/schedules', {
    job: { ...job, extract: { preset: 'product' } },
    everySeconds: 60,
  })
  expect((await api.call('PATCH', `/schedules/${made.id}`, { job: made.job })).job).toEqual(made.job)
})

test('runNow starts one run with the schedule, also when the call is repeated', async () => {
  const request = { job, everySeconds: 3600, runNow: true }
  const create = async () =>
    (await api.send('POST', '/schedules', request, { 'idempotency-key': 'at-once' })).json()
  const [first, second] = await Promise.all([create(), create()])
  expect(second.id).toBe(first.id)
  expect(await api.list(`/schedules/${first.id}/runs`)).toMatchObject([
    { outcome: 'started', jobId: first.lastRun.jobId },
  ])
  expect((await api.post('/schedules', { job, everySeconds: 3600 })).lastRun).toBeNull()
})

test('runs and skips are listed, newest first', async () => {
  const { id, series } = await api.post('/schedules', { job, everySeconds: 3600 })
  const run = await api.post(`/schedules/${id}/run`)
  expect(run).toMatchObject({ scheduleId: id, series })
  expect(await api.list(`/jobs?scheduleId=${id}`)).toMatchObject([{ id: run.id }])

  await api.query('delete from schedule_runs')
  await api.insert('schedule_runs', { schedule_id: id, slot: at(0), outcome: 'started', job_id: run.id })
  for (const ms of [1, 2])
    await api.insert('schedule_runs', { schedule_id: id, slot: at(ms), outcome: 'skipped' })
  const runs = await api.list(`/schedules/${id}/runs`)
  expect(runs.map((each) => each.jobStatus ?? each.outcome)).toEqual(['skipped', 'skipped', 'queued'])
  expect(await api.get(`/schedules/${id}`)).toMatchObject({ skippedRuns: 2, lastRun: runs[0] })
})

test.each([
  [{ job }, /cron.*everySeconds/],
  [{ job, cron: '0 25 * * *' }, /cron/],
  [{ job, cron: '0 6 * * *', timezone: 'Moon/Crater' }, /timezone/],
  [{ job, everySeconds: 0 }, /^everySeconds/],
  [{ job: { ...job, maxPage: 1 }, everySeconds: 5 }, /^job.maxPage/],
])('the schedule %j is refused', async (body, detail) => {
  expect(problem(await api.send('POST', '/schedules', body), 400)).toMatch(detail)
})

test('the JSON of a schedule is stored as it was given, whatever its keys are called', async () => {
  const meta = '{"z":1,"$type":"DateTime","value":{"$type":"Param","value":"x"},"toJSON":0.1}'
  const body = `{"job":{"urls":[{"url":"shop.example/a","meta":${meta}}]},"everySeconds":60,"paused":true}`
  const headers = { 'content-type': 'application/json' }
  const reply = await api.app.inject({ method: 'POST', url: '/schedules', headers, payload: body })
  expect(reply.body).toContain(`"meta":${meta}`)
  const run = await api.post(`/schedules/${reply.json().id}/run`)
  expect((await api.send('GET', `/jobs/${run.id}/pages`)).body).toContain(`"meta":${meta}`)
})

test("a job's fields keep their order and their names", async () => {
  const fields = { zone: 'h1', $type: 'h2', value: 'h3', area: 'h4' }
  const { id } = await api.post('/jobs', { ...job, extract: { fields } })
  expect(Object.entries((await api.get(`/jobs/${id}`)).spec.extract.fields)).toEqual(Object.entries(fields))
})

test('a cron or a zone that misleads is refused, except in a schedule that already has it', async () => {
  const timing = { cron: '0 12 * * ? *', timezone: 'BST' }
  expect(problem(await api.send('POST', '/schedules', { job, cron: timing.cron }), 400)).toMatch(/^cron/)
  const { id } = await api.post('/schedules', { job, cron: '0 6 * * *' })
  const path = `/schedules/${id}`
  expect(problem(await api.send('PATCH', path, { timezone: 'BST' }), 400)).toMatch(/^timezone/)

  await api.query('update schedules set cron = $2, timezone = $3 where id = $1', [id, timing.cron, 'BST'])
  for (const changes of [{ paused: true }, { ...timing, job, paused: false }])
    expect(await api.call('PATCH', path, changes)).toMatchObject(timing)
  problem(await api.send('PATCH', path, { cron: '0 13 * * ? *' }), 400)
  expect((await api.call('PATCH', path, { cron: '0 13 * * *' })).timezone).toBe('BST')
})

test("a schedule's URLs are listed in slices, and found by their text or their meta", async () => {
  const urls = ['shop.example/a', 'shop.example/Töpfe', { url: 'shop.example/c', meta: { sku: 'K-7' } }]
  const { id, job: stored } = await api.post('/schedules', { job: { urls }, everySeconds: 60 })
  const found = (q: string) => api.list(`/schedules/${id}/urls?q=${encodeURIComponent(q)}`)
  expect(await api.list(`/schedules/${id}/urls`)).toEqual(stored.urls)
  for (const q of ['example/töpfe', 'T%C3%B6']) expect(await found(q)).toEqual([stored.urls[1]])
  expect([await found('k-7'), await found('_')]).toEqual([[stored.urls[2]], []])
})
