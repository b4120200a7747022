import { withoutFragment } from '../../reading/urls.ts'
import { isAmong, isInSet, type UrlSet } from '../by-url.ts'
import type { Sql } from '../db/database.ts'
import { OF_PAGES } from './records.ts'

export const MOST_COUNTED = 10_000
export const MOST_LISTED = 20

export interface SeriesRecords {
  series: string
  records: number
}

export interface Stored {
  snapshots: number
  pageVersions: number
  requests: number
  series: SeriesRecords[]
  /** False if counting stopped at a limit. */
  isWhole: boolean
}

async function countOf(sql: Sql, rowsOf: string, values: unknown[]): Promise<number> {
  const query = `SELECT count(*)::int FROM (SELECT FROM ${rowsOf} LIMIT ${MOST_COUNTED}) counted`
  return (await sql.query<{ count: number }>(query, values)).rows[0]!.count
}

function countRequests(sql: Sql, { host, urls }: UrlSet): Promise<number> {
  if (!urls) return countOf(sql, 'requests WHERE NOT is_erased AND host = $1', [host])
  const logged = urls.map((url) => withoutFragment(url))
  return countOf(sql, `requests WHERE NOT is_erased AND ${isAmong('url', '$1')}`, [logged])
}

async function recordsAtHost(sql: Sql, host: string): Promise<SeriesRecords[]> {
  const { rows } = await sql.query<SeriesRecords>(
    `SELECT series, (present + gone + unwatched) AS records FROM series_hosts
     WHERE host = $1 AND present + gone + unwatched > 0 ORDER BY 2 DESC, 1 LIMIT ${MOST_LISTED + 1}`,
    [host],
  )
  return rows
}

async function recordsOfPages(sql: Sql, urls: string[]): Promise<SeriesRecords[]> {
  const { rows } = await sql.query<{ id: string; series: string; keys: string[] }>(
    `SELECT h.id, h.series, array_agg(url_key::text) AS keys
     FROM series_pages p JOIN series_hosts h ON h.id = p.series_host_id
     WHERE ${isAmong('url', '$1')} GROUP BY h.id ORDER BY h.series LIMIT ${MOST_LISTED + 1}`,
    [urls],
  )
  const picked = `(${OF_PAGES.join(' UNION ')}) picked`
  const found: SeriesRecords[] = []
  for (const { id, series, keys } of rows)
    found.push({ series, records: await countOf(sql, picked, [id, urls, keys]) })
  return found
}

/** What is stored under these very URLs, or this host. */
export async function countStored(sql: Sql, set: UrlSet): Promise<Stored> {
  const { host, urls } = set
  const snapshots = await countOf(sql, `snapshots s WHERE ${isInSet('s')}`, [host, urls])
  const pageVersions = await countOf(sql, `states s WHERE ${isInSet('s')}`, [host, urls])
  const requests = await countRequests(sql, set)
  const series = await (urls ? recordsOfPages(sql, urls) : recordsAtHost(sql, host))
  const counts = [snapshots, pageVersions, requests, ...series.map(({ records }) => records)]
  const isWhole = series.length <= MOST_LISTED && !counts.includes(MOST_COUNTED)
  return { snapshots, pageVersions, requests, series, isWhole }
}
