import { afterEach, expect, test } from 'vitest'
import { fireSchedules } from '../../../apps/core/store/schedules/runs.ts'
import { until, useTestService } from '../../support/service.ts'
import { numbered, pauses, plainPage } from '../../support/site.ts'

const service = useTestService()
const HOUR_MS = 3_600_000
const runsOf = (schedule) => service.list(`/schedules/${schedule.id}/runs`)
const ran = (schedule, count) =>
  until(async () => (await runsOf(schedule)).length >= count && runsOf(schedule))

async function hourly(more = {}, job = {}) {
  const site = await service.site({ '*': plainPage })
  const schedule = await service.post('/schedules', {
    job: { urls: [site.url()], ...job },
    everySeconds: 3600,
    ...more,
  })
  return { site, schedule }
}

afterEach(() => service.store.database.prisma.schedule.deleteMany().then(() => {}))

test('a due run starts once, however many processes look at it', async () => {
  const { schedule } = await hourly()
  service.clock.advance(HOUR_MS)
  await Promise.all([1, 2, 3].map(() => fireSchedules(service.store)))
  expect(await ran(schedule, 1)).toMatchObject([{ outcome: 'started', slot: schedule.nextRunAt }])
  expect(await service.list(`/jobs?scheduleId=${schedule.id}`)).toHaveLength(1)
})

test('one run follows downtime, and later runs keep their times', async () => {
  const { schedule } = await hourly()
  service.clock.advance(10.5 * HOUR_MS)
  await ran(schedule, 1)
  await fireSchedules(service.store)
  expect(await runsOf(schedule)).toHaveLength(1)
  expect(
    Date.parse((await service.get(`/schedules/${schedule.id}`)).nextRunAt) - Date.parse(schedule.nextRunAt),
  ).toBe(10 * HOUR_MS)
})

test('a run that is due during the last one is skipped, and recorded', async () => {
  const { site, schedule } = await hourly()
  await service.call('PATCH', `/schedules/${schedule.id}`, {
    job: { urls: numbered(2).map(site.url), delayMs: 5 * HOUR_MS },
  })
  const job = await service.post(`/schedules/${schedule.id}/run`)
  expect(job.series).toBe(schedule.series)
  await until(async () => (await service.get(`/jobs/${job.id}`)).counts.fetched === 1)
  expect((await service.send('POST', `/schedules/${schedule.id}/run`)).status).toBe(409)
  service.clock.advance(HOUR_MS)
  expect((await ran(schedule, 2))[0]).toMatchObject({ outcome: 'skipped', jobId: null })
  await service.post(`/jobs/${job.id}/cancel`)
})

test('a paused schedule does not catch up when it is resumed', async () => {
  const { schedule } = await hourly({ paused: true })
  service.clock.advance(5 * HOUR_MS)
  const resumed = await service.call('PATCH', `/schedules/${schedule.id}`, { paused: false })
  await fireSchedules(service.store)
  expect(await runsOf(schedule)).toEqual([])
  expect(Date.parse(resumed.nextRunAt)).toBeGreaterThan(service.clock.now())
})

test('a broken schedule is recorded as failed and stops no other', async () => {
  const [broken, badCron, sound] = [await hourly(), await hourly(), await hourly()]
  const { prisma } = service.store.database
  await prisma.schedule.update({
    where: { id: broken.schedule.id },
    data: { job: { urls: [{ url: 'no url' }], spec: {} } },
  })
  await prisma.schedule.update({
    where: { id: badCron.schedule.id },
    data: { cron: 'never', everySeconds: null },
  })
  service.clock.advance(HOUR_MS)
  const outcomes = await Promise.all(
    [broken, badCron, sound].map(async ({ schedule }) => (await ran(schedule, 1))[0].outcome),
  )
  expect(outcomes).toEqual(['failed', 'failed', 'started'])
})

test('spreadSeconds paces a run over about that long', async () => {
  const site = await service.site({ '*': plainPage })
  const schedule = await service.post('/schedules', {
    job: { urls: numbered(4).map(site.url) },
    everySeconds: 86_400,
    spreadSeconds: 3600,
  })
  await service.result((await service.post(`/schedules/${schedule.id}/run`)).id)
  expect(pauses(site.log.slice(2)).map((pause) => Math.round(pause / 60_000))).toEqual([15, 15, 15])
})
