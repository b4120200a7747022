import type { HealthWarning } from '../../jobs/health.ts'
import type { RecordState } from '../../records/record.ts'
import { RequestError } from '../../request-error.ts'
import type { Db, Sql } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { listedWithinBytes, withinBytes, type Listing, type Sized, type Slice } from './listing.ts'
import { Parameters } from './parameters.ts'
import { ATTENTION, NEEDS_ATTENTION, type AttentionCode } from './series-attention.ts'
import { runsById, type SeriesRun } from './series-runs.ts'
import { schedulesOf, type SeriesSchedule } from './series-schedules.ts'
import { titleOf } from './series-title.ts'

export type KnownSeries = Row<'Series'>

interface Totals extends Pick<Row<'Series'>, 'fields'> {
  series: string
  hosts: number
  counts: Record<RecordState, number>
  warnings: HealthWarning[]
  warningCount: number
  attention: AttentionCode[]
  isConverting: boolean
}

export interface SeriesView extends Totals {
  title: string
  lastRun: SeriesRun | null
  schedules: SeriesSchedule[]
  scheduleCount: number
}

type SeriesRow = Totals & { lastRunId: string | null; firstHost: string | null }

export const WARNINGS_SHOWN = 20
export const SERIES_FILTERS = ['attention', 'scheduled'] as const
export const SERIES_ORDERS = ['name', 'attention'] as const

export interface SeriesQuery extends Slice {
  q?: string
  only?: (typeof SERIES_FILTERS)[number]
  sort?: (typeof SERIES_ORDERS)[number]
}

const IS_SCHEDULED = 's.name in (select series from schedules)'

const HAS_CHANGED = `coalesce((select new + changed + gone > 0 from jobs
  where series = s.name and kind <> 'reextract' and deleted_at is null order by id desc limit 1), false)`

/** A position is a group and a name. In the order by name there is one group. */
const ORDERS = {
  name: { group: `'series'`, form: /^series [^\0]+$/ },
  attention: {
    group: `concat((not ${NEEDS_ATTENTION})::int, (not ${IS_SCHEDULED})::int, (not ${HAS_CHANGED})::int)`,
    form: /^[01]{3} [^\0]+$/,
  },
}

/** `series` is SQL for rows with a `name`, `fields` and a `group`. */
function summariesOf(series: string): string {
  return `select s.name as series, s.fields, totals.hosts, totals.counts, totals."warningCount", shown.warnings,
      ${ATTENTION} as attention, exists (select from backfills where series in (s.name, '')) as "isConverting",
      latest.id as "lastRunId",
      coalesce(totals.host, (select min(host) from job_hosts where job_id = latest.id)) as "firstHost",
      s."group" || ' ' || s.name as position, octet_length(concat(s.fields, shown.warnings)) as bytes
    from (${series}) s
    left join lateral (
      select id from jobs where series = s.name and kind <> 'reextract' and deleted_at is null
      order by id desc limit 1) latest on true
    cross join lateral (
      select count(distinct host)::int as hosts, min(host) as host,
        coalesce(sum(json_array_length(warnings)), 0)::int as "warningCount",
        json_build_object('present', coalesce(sum(present), 0), 'gone', coalesce(sum(gone), 0),
          'unwatched', coalesce(sum(unwatched), 0)) as counts
      from series_hosts where series = s.name) totals
    cross join lateral (
      select coalesce(json_agg(warning), '[]') as warnings from (
        select warning from series_hosts h, json_array_elements(h.warnings) with ordinality as open (warning, place)
        where h.series = s.name and totals."warningCount" > 0
        order by h.host, h.id, place limit ${WARNINGS_SHOWN}) earliest) shown
    order by s."group", s.name`
}

async function viewsOf(db: Db, rows: SeriesRow[]): Promise<SeriesView[]> {
  const runIds = rows.flatMap((row) => row.lastRunId ?? [])
  const names = rows.map(({ series }) => series)
  const runs = await runsById(db, runIds)
  const scheduled = await schedulesOf(db, names)
  return rows.map((row) => {
    const { series, fields, hosts, counts, warnings, warningCount, attention, isConverting } = row
    const totals = { series, fields, hosts, counts, warnings, warningCount, attention, isConverting }
    const lastRun = runs.get(row.lastRunId ?? '') ?? null
    const { schedules = [], scheduleCount = 0, firstUrl } = scheduled.get(series) ?? {}
    const title = titleOf({ ...row, lastRun, schedules, firstUrl })
    return { ...totals, title, lastRun, schedules, scheduleCount }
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
  const one = `select name, fields, '' as "group" from series where name = $1`
  const [series] = await viewsOf(db, (await db.query<SeriesRow>(summariesOf(one), [name])).rows)
  if (!series) throw noSuchSeries(name)
  return series
}

/** SQL for whether the text is in anything that a series' title may be made of. */
function mentions(text: string): string {
  const isIn = (column: string): string => `strpos(lower(${column}), lower(${text})) > 0`
  return `(${isIn('s.name')}
    or s.name in (select series from schedules where ${isIn(`job ->> 'name'`)} or ${isIn(`job #>> '{urls,0,url}'`)})
    or exists (select from series_hosts where series = s.name and ${isIn('host')}))`
}

async function readSeries(
  sql: Sql,
  { q, only, sort = 'name' }: SeriesQuery,
  after: string | undefined,
  take: number,
): Promise<Sized<SeriesRow>[]> {
  const parameters = new Parameters()
  const { group } = ORDERS[sort]
  const tests = ['not is_one_off']
  if (only) tests.push(only === 'attention' ? NEEDS_ATTENTION : IS_SCHEDULED)
  if (q) tests.push(mentions(parameters.add(q.trim(), 'text')))
  if (after) {
    const [lastGroup, ...words] = after.split(' ')
    const name = parameters.add(words.join(' '), 'text')
    tests.push(
      sort === 'name'
        ? `name > ${name}`
        : `(${group}, name) > (${parameters.add(lastGroup, 'text')}, ${name})`,
    )
  }
  const series = `select name, fields, ${group}::text as "group" from series s
    where ${tests.join(' and ')} order by "group", name limit ${take}`
  return (await sql.query<Sized<SeriesRow>>(withinBytes(summariesOf(series)), parameters.values)).rows
}

export async function listSeries(db: Db, query: SeriesQuery): Promise<Listing<SeriesView>> {
  const { items, nextCursor } = await listedWithinBytes(
    query,
    ORDERS[query.sort ?? 'name'].form,
    (after, take) => readSeries(db, query, after, take),
  )
  return { items: await viewsOf(db, items), nextCursor }
}
