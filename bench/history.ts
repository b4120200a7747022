import assert from 'node:assert/strict'
import { pino } from 'pino'
import type { Client } from '../apps/client/index.ts'
import { steadyClock } from '../apps/core/clock.ts'
import { localQueue } from '../apps/core/queue/local-queue.ts'
import { openDatabase } from '../apps/core/store/db/open.ts'
import { expireHistory } from '../apps/core/store/retention/expire-history.ts'
import { applyRetention, purgeDeletedJobs } from '../apps/core/store/retention/retention.ts'
import { startPostgres } from '../test/support/servers.ts'
import type { Figures } from './crawls.ts'
import { withApi } from './deployment.ts'
import { DAY_MS, HOURLY, seedHistory, urlOf } from './history-seed.ts'
import { percentile } from './usage.ts'

const CALLS = 9

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The median of several calls. `call` is told which it is. */
async function medianMs(call: (nth: number) => Promise<unknown>): Promise<number> {
  const times: number[] = []
  while (times.length < CALLS) times.push(await timed(() => call(times.length)))
  return percentile(times, 0.5)
}

/** Every list, with a limit that a tenth of a year fills too. */
async function timeLists(client: Client, middle: string): Promise<Figures> {
  const query = { limit: 30 }
  const series = { series: 'watch-1' }
  const hourly = { series: `watch-${HOURLY}` }
  const url = urlOf(HOURLY, 0)
  const [last] = (await client.call('listJobs', { query: series })).items
  const [lastHourly] = (await client.call('listJobs', { query: hourly })).items
  const [record] = (await client.call('listRecords', { path: hourly })).items
  const ofJob = { path: { id: last!.id }, query }
  const scheduleId = lastHourly!.scheduleId!
  const host = { host: 'shop1.example' }
  const lists: Record<string, () => Promise<{ items: unknown[] }>> = {
    jobs: () => client.call('listJobs', { query }),
    jobsOfSeries: () => client.call('listJobs', { query: { ...query, ...series } }),
    jobsOfSchedule: () => client.call('listJobs', { query: { ...query, scheduleId } }),
    jobsFailed: () => client.call('listJobs', { query: { status: 'failed' } }),
    pages: () => client.call('listPages', ofJob),
    pagesOfUrl: () => client.call('listPages', { ...ofJob, query: { url: urlOf(1, 7) } }),
    jobHosts: () => client.call('listJobHosts', ofJob),
    jobRequests: () => client.call('listJobRequests', ofJob),
    jobChanges: () => client.call('listJobChanges', ofJob),
    missing: () => client.call('listMissingPages', ofJob),
    sitemaps: () => client.call('listSitemaps', ofJob),
    deliveries: () => client.call('listDeliveries', ofJob),
    hosts: () => client.call('listHosts', { query }),
    hostRequests: () => client.call('listHostRequests', { path: host, query }),
    schedules: () => client.call('listSchedules', { query }),
    runs: () => client.call('listScheduleRuns', { path: { id: scheduleId }, query }),
    series: () => client.call('listSeries', { query }),
    records: () => client.call('listRecords', { path: series, query }),
    recordsAt: () => client.call('listRecords', { path: series, query: { ...query, at: middle } }),
    recordHistory: () => client.call('listRecordHistory', { path: { ...hourly, id: record!.id }, query }),
    changes: () => client.call('listChanges', { path: series, query }),
    history: () => client.call('listHistory', { path: hourly, query: { ...query, url } }),
    historyOfUnknown: () => client.call('listHistory', { path: series, query: { url: urlOf(1, 'unknown') } }),
    snapshots: () => client.call('listSnapshots', { query: { ...query, url } }),
    snapshotAt: () => client.call('listSnapshots', { query: { url, at: middle } }),
  }
  const figures: Figures = {}
  for (const [name, list] of Object.entries(lists)) {
    assert.equal((await list()).items.length === 0, /Failed|Unknown/.test(name), name)
    figures[`${name}Ms`] = await medianMs(list)
  }
  return figures
}

async function timeErasure(client: Client): Promise<Figures> {
  const erase = (query: { url: string } | { host: string }): Promise<unknown> =>
    client.call('eraseSnapshots', { query })
  const figures = {
    eraseSeenOnceMs: await medianMs((nth) => erase({ url: urlOf(1, `posting-${nth + 10}`) })),
    eraseSeenDailyMs: await medianMs((nth) => erase({ url: urlOf(1, nth + 10) })),
    eraseHostMs: await timed(() => erase({ host: 'shop9.example' })),
  }
  for (const url of [urlOf(1, 'posting-10'), urlOf(1, 10), urlOf(9, 1)])
    assert.deepEqual((await client.call('listSnapshots', { query: { url } })).items, [])
  return figures
}

/** With both settings two days short of the history: a pass with nothing to delete, and one with a day's worth. */
async function timeRetention(databaseUrl: string, days: number, start: number): Promise<Figures> {
  const database = await openDatabase({ databaseUrl, dataDir: undefined, log: pino({ level: 'silent' }) })
  let now = start
  let from: number | undefined
  const store = { database, queue: localQueue(), clock: { ...steadyClock(), now: () => now } }
  const retainHistoryDays = days - 2
  async function pass(): Promise<void> {
    await applyRetention(store, retainHistoryDays)
    await purgeDeletedJobs(store, { retainHistoryDays })
    from = await expireHistory(store, retainHistoryDays, undefined, from)
  }
  try {
    await pass()
    const retentionIdleMs = await medianMs(pass)
    const snapshots = await database.prisma.snapshot.count()
    const retentionOfDayMs = await medianMs(() => ((now += DAY_MS), pass()))
    assert.ok((await database.prisma.snapshot.count()) < snapshots)
    return { retentionIdleMs, retentionOfDayMs }
  } finally {
    await database.close()
  }
}

/** What lists, erasure and retention cost once watches have run for `days`. */
export async function withHistory(days: number): Promise<Figures> {
  const server = await startPostgres()
  try {
    const now = Date.now()
    const upgradeSeconds = await seedHistory(server.url, days, now)
    const middle = new Date(now - (days / 2) * DAY_MS).toISOString()
    const calls = await withApi(server.url, async (client) => ({
      ...(await timeLists(client, middle)),
      ...(await timeErasure(client)),
    }))
    return { ...calls, ...(await timeRetention(server.url, days, now)), upgradeSeconds }
  } finally {
    await server.close()
  }
}
