import type { HealthWarning } from '../../jobs/health.ts'
import { NO_RECORDS, type RecordCounts, type RecordState } from '../../records/record.ts'
import { RequestError } from '../../request-error.ts'
import type { Db, Sql } from '../db/database.ts'
import { Prisma } from '../db/generated/client.ts'
import { typed, type Row } from '../db/models.ts'
import { listedWithinBytes, withinBytes, type Listing, type Sized, type Slice } from './listing.ts'
import { schedulesOf, type SeriesSchedule } from './series-schedules.ts'

export type KnownSeries = Row<'Series'>

type Run = Pick<Row<'Job'>, 'id' | 'name' | 'scheduleId' | 'status' | 'reason' | 'createdAt' | 'finishedAt'>

export interface SeriesView extends Pick<Row<'Series'>, 'fields'> {
  series: string
  lastRun: (Run & { records: RecordCounts; incompleteHosts: number }) | null
  hosts: number
  counts: Record<RecordState, number>
  warnings: HealthWarning[]
  warningCount: number
  isConverting: boolean
  schedules: SeriesSchedule[]
  scheduleCount: number
}

type SeriesRow = Omit<SeriesView, 'lastRun' | 'schedules' | 'scheduleCount'> & { lastRunId: string | null }

export const WARNINGS_SHOWN = 20

const BY_SERIES = /^series [^\0]+$/

function summariesOf(series: string): string {
  return `select s.name as series, s.fields, totals.*, shown.warnings,
      exists (select from backfills where series in (s.name, '')) as "isConverting",
      (select id from jobs where series = s.name and kind <> 'reextract' and deleted_at is null
        order by id desc limit 1) as "lastRunId",
      'series ' || s.name as position, octet_length(concat(s.fields, shown.warnings)) as bytes
    from (${series}) s
    cross join lateral (
      select count(distinct host)::int as hosts, coalesce(sum(json_array_length(warnings)), 0)::int as "warningCount",
        json_build_object('present', coalesce(sum(present), 0), 'gone', coalesce(sum(gone), 0),
          'unwatched', coalesce(sum(unwatched), 0)) as counts
      from series_hosts where series = s.name) totals
    cross join lateral (
      select coalesce(json_agg(warning), '[]') as warnings from (
        select warning from series_hosts h, json_array_elements(h.warnings) with ordinality as open (warning, place)
        where h.series = s.name and totals."warningCount" > 0
        order by h.host, h.id, place limit ${WARNINGS_SHOWN}) earliest) shown
    order by s.name`
}

async function withLastRuns(db: Db, rows: SeriesRow[]): Promise<SeriesView[]> {
  const { prisma } = db
  const allSchedules = await schedulesOf(
    db,
    rows.map(({ series }) => series),
  )
  const jobs = await prisma.job.findMany({
    where: { id: { in: rows.flatMap((row) => row.lastRunId ?? []) } },
    select: {
      id: true,
      name: true,
      scheduleId: true,
      status: true,
      reason: true,
      createdAt: true,
      finishedAt: true,
      records: true,
    },
  })
  const gaps = await prisma.jobHost.groupBy({
    by: ['jobId'],
    where: { jobId: { in: jobs.map(({ id }) => id) }, gap: { not: Prisma.DbNull } },
    _count: true,
  })
  const incomplete = new Map(gaps.map(({ jobId, _count }) => [jobId, _count]))
  const runs = new Map(jobs.map((job) => [job.id, typed('Job', job)]))
  return rows.map(({ series, fields, lastRunId, hosts, counts, warnings, warningCount, isConverting }) => {
    const run = runs.get(lastRunId ?? '')
    const lastRun = run
      ? { ...run, records: { ...NO_RECORDS, ...run.records }, incompleteHosts: incomplete.get(run.id) ?? 0 }
      : null
    const schedules = allSchedules.filter((schedule) => schedule.series === series)
    const scheduleCount = schedules[0]?.scheduleCount ?? 0
    return {
      series,
      fields,
      lastRun,
      hosts,
      counts,
      warnings,
      warningCount,
      isConverting,
      schedules,
      scheduleCount,
    }
  })
}

function noSuchSeries(name: string): RequestError {
  const shown = JSON.stringify(name.slice(0, 100))
  return new RequestError('not_found', `There is no series named ${shown}. GET /series lists them.`)
}

export async function findSeries({ prisma }: Db, name: string): Promise<KnownSeries> {
  const series = await prisma.series.findUnique({ where: { name } })
  if (!series) throw noSuchSeries(name)
  return typed('Series', series)
}

export async function getSeries(db: Db, name: string): Promise<SeriesView> {
  const { rows } = await db.query<SeriesRow>(summariesOf('select * from series where name = $1'), [name])
  const [series] = await withLastRuns(db, rows)
  if (!series) throw noSuchSeries(name)
  return series
}

async function readSeries(sql: Sql, after: string | undefined, take: number): Promise<Sized<SeriesRow>[]> {
  const { rows } = await sql.query<Sized<SeriesRow>>(
    withinBytes(
      summariesOf('select * from series where name > $1 and not is_one_off order by name limit $2'),
    ),
    [after?.slice('series '.length) ?? '', take],
  )
  return rows
}

/** By name. */
export async function listSeries(db: Db, slice: Slice): Promise<Listing<SeriesView>> {
  const { items, nextCursor } = await listedWithinBytes(slice, BY_SERIES, (after, take) =>
    readSeries(db, after, take),
  )
  return { items: await withLastRuns(db, items), nextCursor }
}
