import { NO_RECORDS } from '../../records/record.ts'
import type { Database, Db } from '../db/database.ts'
import { Prisma } from '../db/generated/client.ts'
import { typed, type Row } from '../db/models.ts'
import { toJson } from '../db/rows.ts'
import { jobHealth } from '../queries/health.ts'

export type Backfill = Row<'Backfill'>

export type Wanted = Pick<Backfill, 'host' | 'series'> | { leftOut: string[] }

/** Stands for all series of a host, until they have been listed. */
const UNLISTED = ''
const JOBS_AT_ONCE = 200

async function listSeriesAt(database: Database, host: string): Promise<void> {
  await database.query(
    `WITH listed AS (DELETE FROM backfills WHERE host = $1 AND series = $2 RETURNING host),
     found AS (SELECT DISTINCT s.host, s.series FROM listed JOIN states s USING (host)),
     named AS (INSERT INTO series (name) SELECT series FROM found ORDER BY series ON CONFLICT DO NOTHING)
     INSERT INTO backfills (host, series) SELECT * FROM found`,
    [host, UNLISTED],
  )
}

/** History that has yet to be converted: of one series at one host, or else at any host but those left out. */
export async function nextBackfill(database: Database, wanted: Wanted): Promise<Backfill | null> {
  const where =
    'host' in wanted
      ? { host: wanted.host, series: { in: [wanted.series, UNLISTED] } }
      : { host: { notIn: wanted.leftOut } }
  for (;;) {
    const next = await database.prisma.backfill.findFirst({ where })
    if (next?.series !== UNLISTED) return next
    await listSeriesAt(database, next.host)
  }
}

export async function hasBackfills({ prisma }: Db): Promise<boolean> {
  return (await prisma.backfill.findFirst({ select: { host: true } })) !== null
}

/** Gives a batch of the jobs of format 1 their warnings and their count of records. Says whether there were any. */
export async function backfillJobs(db: Db): Promise<boolean> {
  const jobs = await db.prisma.job.findMany({
    where: { finishedAt: { not: null }, warnings: { equals: Prisma.DbNull } },
    take: JOBS_AT_ONCE,
    select: { id: true, series: true, spec: true, health: true, warnings: true },
  })
  for (const job of jobs) {
    const { fields, warnings } = await jobHealth(db, typed('Job', job))
    const [tally] = Object.values(fields)
    const seen = tally ? tally.filled + tally.empty : NO_RECORDS.seen
    await db.query(
      `UPDATE jobs SET warnings = $2, warning_count = $3, records = (records::jsonb || $4)::json WHERE id = $1`,
      [job.id, toJson(warnings), warnings.length, toJson({ seen })],
    )
  }
  return jobs.length > 0
}
