import { pino } from 'pino'
import { seriesKey } from '../apps/core/records/record.ts'
import { openDatabase } from '../apps/core/store/db/open.ts'
import type { Database } from '../apps/core/store/db/database.ts'
import { indexValues } from '../apps/core/store/value-index/index-values.ts'

export const SERIES = 'shops'
export const RUNS = 10
const HOSTS = 200
const RECORDS_PER_PAGE = 50
const FIELDS = ['sku', 'name', 'price', 'availability']

/** The job of a run, from 0. The last of them, number `RUNS`, finds only that some records have gone. */
export function jobOfRun(run: number): string {
  return `00000000-0000-7000-8000-${String(run).padStart(12, '0')}`
}

/** One day for each run. */
export function dayOfRun(run: number): string {
  return `2026-01-${String(run + 1).padStart(2, '0')}`
}

const KEY = `'${seriesKey(SERIES)}'::uuid`
const JOB = `('00000000-0000-7000-8000-' || lpad(run::text, 12, '0'))::uuid`
const PAGE = `(n / ${RECORDS_PER_PAGE})`
const RECORD_ID = `md5('record' || n)::uuid`
const URL_KEY = `md5('page' || ${PAGE})::uuid`
const IS_GONE = 'n % 5000 = 77'

/** Hosts take turns, but the first has only the oldest pages: its changes come early in each run. */
const HOST = `(case when ${PAGE} < 4 then 0 else 1 + ${PAGE} % ${HOSTS - 1} end)`
const HOST_ID = `md5('host' || ${HOST})::uuid`
const PAGE_URL = `'https://shop' || ${HOST} || '.example/list?page=' || ${PAGE}`

function timeOf(run: string | number): string {
  return `(timestamptz '2026-01-01T01:00Z' + ${run} * interval '1 day' + ${PAGE} * interval '1 second')`
}

/** From 1 to 1,000, and different in each run. One record in 10,000 has none. */
function priceOf(run: string | number): string {
  const cents = `(n::bigint * 7919 + ${run} * 131) % 99900`
  return `case when n % 10000 <> 5 then 1 + (${cents})::float8 / 100 end`
}

function fieldsOf(run: string | number): string {
  const availability = `case when n % 20000 = 9 then 'PreOrder' when n % 10 = 3 then 'OutOfStock' else 'InStock' end`
  return `(select to_json(fields) from (select 'SKU-' || n as sku, 'Kettle ' || left(md5(n::text), 24) as name,
    ${priceOf(run)} as price, ${availability} as availability) fields)`
}

function statements(records: number): string[] {
  const each = `generate_series(0, ${records - 1}) n`
  const last = RUNS - 1
  const versions = `insert into record_versions
    (record_id, series_key, series_host_id, job_id, at, previous_seen_at, page_url, state, kind, fields, diff)
    select ${RECORD_ID}, ${KEY}, ${HOST_ID}, ${JOB}, ${timeOf('run')},
      case when run > 0 then ${timeOf('(run - 1)')} end, ${PAGE_URL}`
  return [
    `insert into series (name, fields) values ('${SERIES}', '${JSON.stringify(FIELDS)}')`,
    `insert into jobs (id, series, status, spec, created_at, finished_at)
     select ${JOB}, '${SERIES}', 'completed', '{}', day, day + interval '23 hours'
     from generate_series(0, ${RUNS}) run, lateral (select timestamptz '2026-01-01Z' + run * interval '1 day' as day) d`,
    `insert into series_hosts (id, series, host, headers, present, gone)
     select md5('host' || host)::uuid, '${SERIES}', 'shop' || host || '.example', '{}',
       count(*) filter (where not is_gone), count(*) filter (where is_gone)
     from (select ${HOST} as host, ${IS_GONE} as is_gone from ${each}) records group by host`,
    `insert into series_pages (series_host_id, url_key, url, rules, last_seen_at)
     select ${HOST_ID}, ${URL_KEY}, ${PAGE_URL}, '{}', ${timeOf(RUNS)} from ${each} where n % ${RECORDS_PER_PAGE} = 0`,
    `insert into records (id, series_key, series_host_id, key, url_key, fields, digest, state,
       first_seen_at, last_seen_at, changed_at, gone_at)
     select ${RECORD_ID}, ${KEY}, ${HOST_ID}, to_json('SKU-' || n), ${URL_KEY}, ${fieldsOf(last)}, ${RECORD_ID},
       case when ${IS_GONE} then 'gone' else 'present' end,
       ${timeOf(0)}, ${timeOf(last)}, ${timeOf(last)}, case when ${IS_GONE} then ${timeOf(RUNS)} end
     from ${each}`,
    `insert into placements (series_host_id, url_key, record_id, digest, is_ambiguous)
     select series_host_id, url_key, id, digest, false from records where state = 'present'`,
    ...Array.from(
      { length: RUNS },
      (_, run) => `${versions}, 'present', '${run === 0 ? 'new' : 'changed'}', ${fieldsOf(run)},
        case when run > 0 then json_build_array(
          json_build_object('field', 'price', 'before', ${priceOf(run - 1)}, 'after', ${priceOf(run)})) end
        from (select ${run} as run) r, ${each}`,
    ),
    `${versions}, 'gone', 'gone', ${fieldsOf(last)}, null from (select ${RUNS} as run) r, ${each} where ${IS_GONE}`,
  ]
}

async function patiently(database: Database, text: string): Promise<void> {
  const query = { text, query_timeout: 3_600_000 }
  await database.pool.query(query)
}

/** Building an index at the end is far quicker than keeping it up to date. */
async function seed(database: Database, records: number): Promise<void> {
  const { rows: indexes } = await database.query<{ name: string; definition: string }>(
    `select indexname as name, indexdef as definition from pg_indexes
     where tablename in ('records', 'record_versions', 'placements') and indexname not like '%pkey'`,
  )
  for (const { name } of indexes) await database.query(`drop index ${name}`)
  for (const statement of statements(records)) await patiently(database, statement)
  for (const { definition } of indexes)
    await patiently(database, `set maintenance_work_mem = '1GB'; ${definition}`)
  await patiently(database, 'vacuum (analyze)')
}

/** Writes a series of shops by SQL, unless it is there, and runs the worker's own indexing to its end. */
export async function prepareSeries(databaseUrl: string, records: number): Promise<void> {
  const database = await openDatabase({ databaseUrl, dataDir: undefined, log: pino({ level: 'silent' }) })
  try {
    const { rows } = await database.query<{ name: string }>('select name from series limit 2')
    if (rows.some(({ name }) => name !== SERIES))
      throw new Error('The benchmark needs a database of its own.')
    if (rows.length === 0) await seed(database, records)
    await indexValues(database, new AbortController().signal)
    await patiently(database, 'vacuum (analyze) records, record_values')
  } finally {
    await database.close()
  }
}
