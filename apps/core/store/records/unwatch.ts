import { eachDespiteFailures } from '../../each-despite-failures.ts'
import { requestKey } from '../../jobs/request.ts'
import { headersKey, seriesHostId } from '../../records/record.ts'
import type { Db } from '../db/database.ts'
import { Prisma } from '../db/generated/client.ts'
import type { Row } from '../db/models.ts'
import type { Store } from '../store.ts'
import { unwatchPages } from './retire.ts'
import { lockSeriesHosts } from './series-hosts.ts'

/** One batch. Says whether it was the last. */
async function unwatchSome(db: Db, scheduleId: string, now: number): Promise<boolean> {
  const { rows } = await db.query<
    Pick<Row<'Schedule'>, 'series' | 'headersKey' | 'droppedUrls'> & Pick<Row<'SeriesHost'>, 'headers'>
  >(
    `SELECT series, headers_key AS "headersKey", dropped_urls AS "droppedUrls", job->'spec'->'headers' AS headers
     FROM schedules WHERE id = $1 AND dropped_urls IS NOT NULL FOR NO KEY UPDATE`,
    [scheduleId],
  )
  const [schedule] = rows
  if (!schedule?.droppedUrls) return true
  const { series, droppedUrls } = schedule
  // Asked first: a run that ends while this goes on may have made records present again.
  const running = await db.prisma.job.findFirst({
    where: { scheduleId, finishedAt: null },
    select: { id: true },
  })
  const headers = schedule.headersKey ?? headersKey(schedule.headers)
  const hosts = await db.prisma.seriesHost.findMany({
    where: { series, present: { gt: 0 } },
    select: { id: true, host: true },
  })
  const entries = droppedUrls.map((url) => requestKey({ url }))
  const reached = await db.query<Pick<Row<'SeriesHost'>, 'id'>>(
    `SELECT DISTINCT series_host_id AS id FROM series_pages WHERE series_host_id = ANY($1) AND entry_key = ANY($2)`,
    [hosts.filter(({ id, host }) => id === seriesHostId(series, host, headers)).map(({ id }) => id), entries],
  )
  const ids = reached.rows.map(({ id }) => id)
  await lockSeriesHosts(db, ids)
  const pages = { where: 'p.series_host_id = ANY($1) AND p.entry_key = ANY($2)', values: [ids, entries] }
  if (!(await unwatchPages(db, pages, now))) return false

  await db.query(`UPDATE series_hosts SET warnings = '[]' WHERE id = ANY($1) AND present = 0`, [ids])
  // A run that began before the edit still has the URLs, so this is done once more when it has ended.
  if (!running)
    await db.prisma.schedule.updateMany({ where: { id: scheduleId }, data: { droppedUrls: Prisma.DbNull } })
  return true
}

/** Makes the records of the URLs that were taken off a schedule unwatched. */
export async function unwatchDroppedUrls({ database, clock }: Store, scheduleId: string): Promise<void> {
  while (!(await database.transaction((db) => unwatchSome(db, scheduleId, clock.now()))));
}

/** Finishes that for edits that were cut short, or were made during a run that has ended since. */
export async function unwatchAllDroppedUrls(store: Store): Promise<void> {
  const { rows } = await store.database.query<Pick<Row<'Schedule'>, 'id'>>(
    `SELECT id FROM schedules s
     WHERE dropped_urls IS NOT NULL AND NOT EXISTS (SELECT FROM jobs WHERE schedule_id = s.id AND finished_at IS NULL)`,
  )
  await eachDespiteFailures(rows, ({ id }) => unwatchDroppedUrls(store, id))
}
