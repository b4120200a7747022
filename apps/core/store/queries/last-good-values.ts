import type { GoodRecord } from '../../reading/extract/suggest/listing.ts'
import type { Db, Sql } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'

/** A page that a run fetched, and that its series knows. */
export interface RunPage extends Pick<Row<'Page'>, 'url' | 'urlKey' | 'finalUrl' | 'snapshotId'> {
  /** It has a record that lacks the field, or has no record at all. */
  isEmptied: boolean
}

// Each query reads a bounded number of rows, however large the series is. Keys are digests, so the first are a fair sample.
const PAGES_LOOKED_AT = 1000
const RECORDS_OF_PAGE = 40
const VERSIONS_OF_PAGE = 2000
const VERSIONS_OF_RECORD = 100
const RUNS_LOOKED_AT = 3

function hasField(fields: string, name: string): string {
  return `coalesce((${fields} -> ${name}::text)::text, 'null') NOT IN ('null', '[]')`
}

export async function samplePages(
  sql: Sql,
  jobId: string,
  seriesHostId: string,
  field: string,
): Promise<RunPage[]> {
  const { rows } = await sql.query<RunPage>(
    `SELECT p.url, p.url_key AS "urlKey", p.final_url AS "finalUrl", p.snapshot_id AS "snapshotId",
            (SELECT coalesce(bool_or(NOT ${hasField('r.fields', '$3')}), true)
             FROM (SELECT record_id FROM placements WHERE series_host_id = $2 AND url_key = p.url_key
                   LIMIT ${RECORDS_OF_PAGE}) l
             JOIN records r ON r.id = l.record_id) AS "isEmptied"
     FROM (SELECT url_key FROM series_pages WHERE series_host_id = $2 ORDER BY url_key LIMIT ${PAGES_LOOKED_AT}) s,
     LATERAL (SELECT * FROM pages WHERE job_id = $1 AND url_key = s.url_key AND outcome = 'fetched' OFFSET 0) p
     ORDER BY p.id`,
    [jobId, seriesHostId, field],
  )
  return rows
}

/**
 * The page's records as they were when they last had the field, the latest first. Those that it once had count too,
 * since a redesign that hides their key takes them off the page.
 */
export async function lastGoodRecords(
  sql: Sql,
  seriesHostId: string,
  urlKey: string,
  field: string,
): Promise<GoodRecord[]> {
  const { rows } = await sql.query<GoodRecord>(
    `SELECT good.fields,
            (SELECT position FROM placements WHERE series_host_id = $1 AND url_key = $2 AND record_id = known.record_id)
     FROM ((SELECT record_id FROM placements WHERE series_host_id = $1 AND url_key = $2 LIMIT ${RECORDS_OF_PAGE})
           UNION
           (SELECT record_id FROM (SELECT id, record_id, fields FROM record_versions
                                   WHERE series_host_id = $1 AND url_key = $2 LIMIT ${VERSIONS_OF_PAGE}) v
            WHERE ${hasField('fields', '$3')} ORDER BY id DESC LIMIT ${RECORDS_OF_PAGE})) known,
     LATERAL (SELECT * FROM (SELECT id, at, fields FROM record_versions WHERE record_id = known.record_id
                             ORDER BY at DESC, id DESC LIMIT ${VERSIONS_OF_RECORD}) v
              WHERE ${hasField('fields', '$3')} ORDER BY at DESC, id DESC LIMIT 1) good
     ORDER BY good.id DESC`,
    [seriesHostId, urlKey, field],
  )
  return rows
}

/** The series' latest ended crawls that fetched something at the host. */
export async function lastRunsAt(db: Db, series: string, host: string): Promise<Row<'Job'>[]> {
  const { rows } = await db.query<Pick<Row<'Job'>, 'id'>>(
    `SELECT id FROM jobs j
     WHERE series = $1 AND kind = 'crawl' AND finished_at IS NOT NULL AND deleted_at IS NULL
       AND (SELECT fetched > 0 FROM job_hosts WHERE job_id = j.id AND host = $2)
     ORDER BY id DESC LIMIT ${RUNS_LOOKED_AT}`,
    [series, host],
  )
  const jobs = await db.prisma.job.findMany({
    where: { id: { in: rows.map(({ id }) => id) } },
    orderBy: { id: 'desc' },
  })
  return jobs.map((job) => typed('Job', job))
}

/** It differs after each erasure. */
export async function lastErasure({ prisma }: Db): Promise<number> {
  const { _max } = await prisma.erasure.aggregate({ _max: { at: true } })
  return _max.at?.getTime() ?? 0
}
