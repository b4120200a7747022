import { afterAll, expect, onTestFinished, test } from 'vitest'
import { eraseFromAlerts, queueAlert } from '../../apps/core/store/alerts/outbox.ts'
import { alertOverdueSchedules } from '../../apps/core/store/alerts/overdue.ts'
import { claimAlerts, finishAlerts } from '../../apps/core/store/alerts/pending.ts'
import { applyRetention } from '../../apps/core/store/retention/retention.ts'
import { makeAlerts } from '../../apps/worker/background/alerts.ts'
import { openMailServer } from '../support/mail-server.ts'
import { startTestService, until, useTestService } from '../support/service.ts'
import { html, openSite, status, wallPage } from '../support/site.ts'

const mail = await openMailServer()
afterAll(() => mail.close())
const service = useTestService({
  TREADLIGHT_SMTP_URL: mail.url,
  TREADLIGHT_MAIL_FROM: 'alerts@company.example',
  TREADLIGHT_PUBLIC_URL: 'https://crawl.example',
})
const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
const extract = {
  each: 'li',
  key: 'name',
  fields: { name: 'h2', price: { css: 'b', type: 'number' }, note: 'p', currency: 'i' },
}
const MINUTE_MS = 60_000
const DAY_MS = 86_400_000
const DROP = [{ field: 'price', fallsByPercent: 5 }]
const TROUBLE = [{ trouble: true }]

/** The job's deliveries, once its alerts have been made and tried. */
async function deliveriesOf(job) {
  await until(
    async () => (await service.store.database.prisma.pendingAlerts.count({ where: { jobId: job.id } })) === 0,
  )
  return until(async () => {
    const deliveries = await service.list(`/jobs/${job.id}/deliveries`)
    return deliveries.every(({ attempts }) => attempts.length > 0) && deliveries
  })
}

/** A shop, and a job that watches it with an alert for each entry of `whens`. */
async function watch(whens: Record<string, object[]>, channel?: object) {
  const tool = await openSite({ '*': status(200) })
  const shop = await service.site({})
  const name = shop.host
  await service.call('PUT', `/channels/${name}`, channel ?? { type: 'webhook', url: tool.url(), secret })
  const alerts = Object.entries(whens).map(([alert, when]) => ({ name: alert, channel: name, when }))
  const request = { name, urls: [shop.url()], extract, alerts, maxAttempts: 1 }

  async function run(stock?: Record<string, number | string | null>, note = '') {
    const tile = ([item, price]) => {
      const [amount, currency = ''] = String(price ?? '').split(' ')
      return `<li><h2>${item}</h2><b>${amount}</b><i>${currency}</i><p>${note}</p></li>`
    }
    if (stock) shop.routes['/'] = html(`<ul>${Object.entries(stock).map(tile).join('')}</ul>`)
    const { job } = await service.crawl(request)
    const deliveries = await deliveriesOf(job)
    const sent = deliveries.map(({ payload }) => payload.data)
    const fired = Object.fromEntries(
      sent.map(({ alert, changes }) => [
        alert,
        changes
          .map(({ key }) => key)
          .toSorted()
          .join(),
      ]),
    )
    return { job, deliveries, sent, fired }
  }

  const trial = (when: object[], query = '') =>
    service.send('POST', `/series/${name}/alerts/test${query}`, { when })
  return { name, shop, tool, request, run, trial }
}

test('each alert sends one message for a run, when its conditions become true, and a trial agrees', async () => {
  const { name, tool, run, trial } = await watch({
    drop: DROP,
    cheap: [{ field: 'price', below: 60 }],
    arrival: [{ kind: 'new' }],
    left: [{ kind: 'gone' }],
    trouble: TROUBLE,
  })
  expect((await run({ a: 100, b: 100, c: 100, d: 10 })).fired).toEqual({})
  expect((await trial([{ kind: 'new' }])).body).toMatchObject({ items: [], checked: 0 })
  const { job, fired } = await run({ z: 70, a: 99, b: 90, c: 50, d: 10 })
  expect(fired).toEqual({ drop: 'b,c', cheap: 'c', arrival: 'z' })
  expect(
    tool.log.map(({ body }) => JSON.parse(body)).find(({ data }) => data.alert === 'cheap'),
  ).toMatchObject({
    type: 'alert',
    data: {
      jobId: job.id,
      series: name,
      count: 1,
      changes: [
        { recordId: expect.any(String), kind: 'changed', diff: [{ field: 'price', before: 100, after: 50 }] },
      ],
    },
  })
  expect((await run({ z: 70, a: 99, b: 90, c: 49 })).fired).toEqual({ left: 'd' })
  expect((await run({ z: 70, a: 99, b: 80, c: 49, d: 10 })).fired).toEqual({ drop: 'b', cheap: 'd' })

  const newest = await service.get(`/series/${name}/alerts/sent?limit=3`)
  const older = await service.list(`/series/${name}/alerts/sent?cursor=${newest.nextCursor}`)
  expect([...newest.items, ...older].map(({ alert, count }) => `${alert} ${count}`).join()).toBe(
    'cheap 1,drop 1,left 1,arrival 1,cheap 1,drop 2',
  )
  expect(older[0]).toMatchObject({ jobId: job.id, channel: name, status: 'delivered', trouble: [] })

  const keys: string[] = []
  let checked = 0
  for (let cursor = ''; cursor !== null;) {
    const { body } = await trial(DROP, `?limit=1&cursor=${cursor}`)
    expect(body.items.length).toBeLessThanOrEqual(1)
    keys.push(...body.items.map(({ key }) => key))
    checked += body.checked
    cursor = body.nextCursor
  }
  expect(checked).toBe(6)
  expect(keys.toSorted()).toEqual(['b', 'b', 'c'])
  expect((await trial([{ kind: 'new' }])).body.items).toMatchObject([{ key: 'z' }])
  expect((await trial([{ field: 'prize', below: 1 }])).body.detail).toContain('Fields: name, price, note')
  expect((await trial(TROUBLE)).status).toBe(400)
  expect((await trial([{ field: 'name', below: 1 }])).body.detail).toContain('needs one number')
})

test('a fall is measured across an empty value, and the lowest across the whole period', async () => {
  const { run } = await watch({ drop: DROP, lowest: [{ field: 'price', lowestInDays: 30 }] })
  await run({ gap: 10, old: 5, held: 5, flat: 9 })
  service.clock.advance(20 * DAY_MS)
  await run({ gap: null, old: 20, held: 5, flat: 9 })
  service.clock.advance(20 * DAY_MS)
  await run({ gap: null, old: 20, held: 20, flat: 9 })
  service.clock.advance(15 * DAY_MS)
  expect((await run({ gap: 8, old: 10, held: 10, flat: 9 }, 'Sale')).fired).toEqual({
    drop: 'gap,held,old',
    lowest: 'old',
  })
})

test('no fall or lowest is judged across two currencies', async () => {
  const { run } = await watch({ drop: DROP, lowest: [{ field: 'price', lowestInDays: 30 }] })
  await run({ moved: '10 EUR', hidden: '10 EUR', same: '10 EUR', returned: '5 GBP' })
  expect((await run({ moved: '8 GBP', hidden: null, same: null, returned: '900 JPY' })).fired).toEqual({})
  expect((await run({ moved: '8 GBP', hidden: '8 GBP', same: '8 EUR', returned: '800 JPY' })).fired).toEqual({
    drop: 'returned,same',
    lowest: 'returned,same',
  })
})

test('a message holds at most 1,000 changes and under 1 MB, with the true count', async () => {
  const { run } = await watch({ drop: DROP })
  const stock = (price: number) =>
    Object.fromEntries(Array.from({ length: 1100 }, (_, index) => [`p${index}`, price]))
  await run(stock(100))
  const [many] = (await run(stock(90))).sent
  expect([many.count, many.changes.length]).toEqual([1100, 1000])
  const [large] = (await run(stock(80), 'long '.repeat(200))).sent
  expect(large.count).toBe(1100)
  expect(JSON.stringify(large).length).toBeLessThan(1_000_000)
})

test('an email has the changes and a link, and no text in it becomes a header', async () => {
  const alert = 'Größe\r\nBcc: eve@company.example'
  const { shop, run } = await watch({ [alert]: DROP }, { type: 'email', to: 'ann@company.example' })
  await run({ Kettle: 80 })
  const { job, deliveries } = await run({ Kettle: 61 })
  expect(mail.inbox).toMatchObject([
    {
      recipients: ['ann@company.example'],
      subject: `Größe Bcc: eve@company.example: 1 change in ${shop.host}`,
      messageId: `<${deliveries[0].id}@company.example>`,
    },
  ])
  for (const words of ['Kettle', '80 → 61', shop.url(), `https://crawl.example/#/jobs/${job.id}/changes`])
    expect(mail.inbox[0]!.text).toContain(words)
})

test.for([
  ['full', 'pending'],
  ['nobody', 'failed'],
])('after a refusal of %s@, the delivery is %s', async ([mailbox, expected]) => {
  const { run } = await watch({ trouble: TROUBLE }, { type: 'email', to: `${mailbox}@company.example` })
  expect((await run()).deliveries).toMatchObject([{ status: expected }])
})

test('trouble is told of a run that is incomplete, warned of, failed or blocked', async () => {
  const { shop, request, run } = await watch({ trouble: TROUBLE })
  const codes = async (stock?) =>
    (await run(stock)).sent.flatMap(({ trouble }) => trouble.map(({ code }) => code))
  const stock = (price) => Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`p${index}`, price]))
  expect(await codes(stock(5))).toEqual([])
  expect(await codes(stock(null))).toEqual(['warning'])
  shop.routes['/broken'] = status(500)
  request.urls.push(shop.url('/broken'))
  expect(await codes(stock(5))).toEqual(['incomplete'])
  shop.routes['/'] = status(500)
  expect(await codes()).toContain('failed')
  shop.routes['/'] = wallPage
  expect(await codes()).toContain('blocked')
})

test('an unknown channel is refused, and one that was deleted fails where it can be seen', async () => {
  const { name, request } = await watch({ trouble: TROUBLE })
  const schedule = await service.post('/schedules', { everySeconds: 3600, paused: true, job: request })
  await service.call('DELETE', `/channels/${name}`)
  for (const { status: code, body } of [
    await service.send('POST', '/jobs', request),
    await service.send('POST', '/schedules', { everySeconds: 3600, job: request }),
    await service.send('PATCH', `/schedules/${schedule.id}`, { job: request }),
  ])
    expect([code, body.detail]).toEqual([400, expect.stringContaining(`alerts[0].channel is "${name}"`)])
  const { job } = await service.result((await service.post(`/schedules/${schedule.id}/run`)).id)
  expect(await deliveriesOf(job)).toMatchObject([
    {
      type: 'alert',
      channel: name,
      status: 'failed',
      attempts: [{ error: expect.stringContaining('has been deleted') }],
    },
  ])
})

test('a re-extraction fires nothing', async () => {
  const { run } = await watch({ trouble: TROUBLE, any: [{ kind: ['new', 'changed'] }] })
  const source = (await run({ a: 1 })).job
  const { job } = await service.result((await service.post(`/jobs/${source.id}/reextract`, { extract })).id)
  expect(await deliveriesOf(job)).toEqual([])
})

test('alerts are made once, although a worker dies over them and two others race', async () => {
  const { run } = await watch({ drop: DROP })
  await run({ a: 100 })
  const { job, sent } = await run({ a: 50 })
  const { database } = service.store
  await database.transaction(async (db) => {
    await db.prisma.delivery.deleteMany({ where: { jobId: job.id } })
    await db.prisma.pendingAlerts.create({ data: { jobId: job.id } })
    expect(await claimAlerts(db, service.clock.now())).toBe(job.id)
  })
  await makeAlerts(service.store)
  expect(await service.list(`/jobs/${job.id}/deliveries`)).toEqual([])
  service.clock.advance(2 * MINUTE_MS)
  await Promise.all([makeAlerts(service.store), makeAlerts(service.store)])
  await deliveriesOf(job)
  await finishAlerts(database, job.id, [{ channel: 'late', data: sent[0] }], service.clock.now())
  expect(await deliveriesOf(job)).toMatchObject([{ payload: { data: sent[0] } }])
})

test('erasure takes changes out of stored alerts, and out of one that is being made', async () => {
  const { name, run } = await watch({ drop: DROP, cheap: [{ field: 'price', below: 60 }] })
  await run({ Jane: 100, b: 100 })
  const { job, sent } = await run({ Jane: 50, b: 90 })
  const { database } = service.store
  const [{ recordId }] = sent[1].changes
  const left = { payload: { type: 'alert', data: { alert: 'drop', count: 1, changes: [{ key: 'b' }] } } }
  await database.prisma.recordVersion.deleteMany({ where: { recordId } })
  await eraseFromAlerts(database, [recordId])
  expect(await deliveriesOf(job)).toMatchObject([left])

  const claimedUntil = new Date(service.clock.now() + DAY_MS)
  await database.prisma.pendingAlerts.create({ data: { jobId: job.id, claimedUntil } })
  await finishAlerts(
    database,
    job.id,
    sent.map((data) => ({ channel: name, data })),
    service.clock.now(),
  )
  expect(await deliveriesOf(job)).toMatchObject([left, left])
})

async function scheduled() {
  const { name, shop, request } = await watch({ trouble: TROUBLE })
  shop.routes['/'] = html('<ul><li><h2>a</h2><b>1</b></li></ul>')
  const { id } = await service.post('/schedules', { everySeconds: 3600, job: { ...request, maxAttempts: 4 } })
  onTestFinished(() => service.call('DELETE', `/schedules/${id}`))
  const runs = () => service.list(`/schedules/${id}/runs`)

  async function nextSlot(lateMs = 0) {
    const count = (await runs()).length
    service.clock.advanceTo(Date.parse((await service.get(`/schedules/${id}`)).nextRunAt) + lateMs)
    await until(async () => (await runs()).length > count)
    return (await runs())[0]
  }

  async function told() {
    await Promise.all([alertOverdueSchedules(service.store), alertOverdueSchedules(service.store)])
    const sent = await service.list(`/series/${name}/alerts/sent`)
    const trouble = sent.toReversed().flatMap((message) => message.trouble)
    return trouble.filter(({ code }) => code === 'overdue').map(({ message }) => message)
  }

  return { shop, nextSlot, told }
}

test('a run that is stuck is told of once, and again when it is stuck anew', async () => {
  const { shop, nextSlot, told } = await scheduled()
  shop.routes['/'] = status(429, { 'retry-after': '600' })
  for (const episodes of [0, 1]) {
    const { jobId } = await nextSlot()
    await service.post(`/jobs/${jobId}/pause`)
    expect(await nextSlot()).toMatchObject({ outcome: 'skipped' })
    expect(await told()).toHaveLength(episodes)
    await nextSlot()
    expect((await told()).slice(episodes)).toEqual([expect.stringContaining(`job ${jobId} is still going`)])
    await nextSlot()
    expect(await told()).toHaveLength(episodes + 1)
    await service.post(`/jobs/${jobId}/cancel`)
  }
})

test('a run that no worker started in time is told of once', async () => {
  const { nextSlot, told } = await scheduled()
  await service.result((await nextSlot()).jobId)
  expect(await told()).toEqual([])
  await service.result((await nextSlot(200 * MINUTE_MS)).jobId)
  expect(await told()).toEqual([expect.stringContaining('a worker is always running')])
  await service.result((await nextSlot()).jobId)
  expect(await told()).toHaveLength(1)
})

test('erasing a host leaves none of its text in alerts', async () => {
  const { shop, run } = await watch({ drop: DROP })
  await run({ Jane: 100 })
  const { job, fired } = await run({ Jane: 50 })
  expect(fired).toEqual({ drop: 'Jane' })
  await service.call('DELETE', `/snapshots?host=${shop.host}`)
  expect(await deliveriesOf(job)).toEqual([])
})

test('retention waits for alerts that are still to be made, and removes old ones that have no job', async () => {
  const { run } = await watch({ trouble: TROUBLE })
  const { job, sent } = await run()
  const { database } = service.store
  const claimedUntil = new Date(service.clock.now() + 9 * DAY_MS)
  await database.prisma.pendingAlerts.create({ data: { jobId: job.id, claimedUntil } })
  await queueAlert(database, { channel: 'none', data: { ...sent[0], jobId: null } }, service.clock.now())
  await until(() => database.prisma.delivery.count({ where: { channel: 'none', status: 'failed' } }))
  service.clock.advance(2 * DAY_MS)
  await applyRetention(service.store, 1)
  expect((await service.send('GET', `/jobs/${job.id}`)).status).toBe(200)
  expect(await database.prisma.delivery.count({ where: { jobId: null } })).toBe(0)
})

test('a read key may try an alert, but may not test a channel', async () => {
  const keyed = await startTestService({ TREADLIGHT_API_KEYS: 'writer', TREADLIGHT_READ_KEYS: 'reader' })
  onTestFinished(() => keyed.stop())
  const headers = { authorization: 'Bearer reader' }
  expect((await keyed.send('POST', '/series/none/alerts/test', { when: DROP }, headers)).status).toBe(404)
  expect((await keyed.send('POST', '/channels/none/test', undefined, headers)).status).toBe(403)
})
