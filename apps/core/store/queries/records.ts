import { seriesKey } from '../../records/record.ts'
import type { Database, Sql } from '../db/database.ts'
import { planSql, type Search } from '../value-index/plan-sql.ts'
import { plansFor, type Plan } from '../value-index/plan.ts'
import { listedWithinBytes, withinBytes, type Listing, type Sized, type Slice } from './listing.ts'
import { Parameters } from './parameters.ts'
import { filterSql, hostIds, orderOf, type RecordFilter } from './record-filter.ts'
import { follows, positionForm, positionSql, readPosition } from './record-position.ts'
import { shownRecord, type RecordView } from './record-view.ts'
import type { KnownSeries } from './series.ts'

type Found = Sized<RecordView> & { gaveUp: boolean }

/** A walk is quick only in the order of its index, which the planner would give up on a wrong estimate. */
const IN_INDEX_ORDER =
  'SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL max_parallel_workers_per_gather = 0'

/**
 * One slice. With a plan, it is the union of what the value index leads to and of the records that are not in
 * it yet. Without one, every record of the series is read. Undefined if the plan gave up.
 */
export async function findRecords(
  sql: Sql,
  series: string,
  search: Search,
  plan?: Plan,
): Promise<Sized<RecordView>[] | undefined> {
  const { filter, after, take } = search
  const { sort } = filter
  const parameters = new Parameters()
  const tests = filterSql(series, filter, parameters)
  const first = (rows: string): string =>
    `select * from (${rows}) matching where ${follows(after, sort, parameters)}
     order by ${orderOf(sort, 'matching')} limit ${take}`
  const scope = plan
    ? `r.series_key = ${parameters.add(seriesKey(series), 'uuid')} and not r.is_indexed`
    : `r.series_host_id in (${hostIds(series, filter.host, parameters)})`
  const direct = first(`select r.id, r.first_seen_at, ${tests.sortValue} as value, false as gave_up
    from records r ${tests.join} where ${scope} and ${tests.test} ${sort ? 'offset 0' : ''}`)
  const parts = [`(${direct})`, ...(plan ? planSql(plan, search, tests, parameters) : [])]
  const { rows } = await sql.query<Found>(
    withinBytes(`select shown.*, found.gave_up as "gaveUp", ${positionSql(sort, 'found')} as position
      from (${first(parts.join(' union all '))}) found
      left join lateral (${shownRecord('found.id', filter.at, parameters)}) shown on true
      order by ${orderOf(sort, 'found')}`),
    parameters.values,
  )
  return rows.some((row) => row.gaveUp) ? undefined : rows.map(withoutMark)
}

function withoutMark(found: Found): Sized<RecordView> {
  const { gaveUp: _, ...row } = found
  return row
}

async function findByIndex(
  sql: Sql,
  series: KnownSeries,
  search: Search,
): Promise<Sized<RecordView>[] | undefined> {
  await sql.query(IN_INDEX_ORDER)
  for await (const plan of plansFor(sql, series, search.filter, search.take)) {
    const rows = await findRecords(sql, series.name, search, plan)
    if (rows) return rows
  }
  return undefined
}

/** Without `sort`, in the order in which they were first seen. */
export function listRecords(
  database: Database,
  series: KnownSeries,
  filter: RecordFilter,
  slice: Slice,
): Promise<Listing<RecordView>> {
  return listedWithinBytes<RecordView>(slice, positionForm(filter.sort), async (position, take) => {
    const search = { filter, after: position === undefined ? undefined : readPosition(position), take }
    const rows = await database.sqlTransaction((sql) => findByIndex(sql, series, search))
    return rows ?? (await findRecords(database, series.name, search)) ?? []
  })
}
