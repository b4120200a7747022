import { requestKey } from '../../jobs/request.ts'
import type { JobSpec } from '../../jobs/spec.ts'
import { MOST_RESULT_BYTES } from '../../reading/size.ts'
import { headersKey } from '../../records/record.ts'
import type { PastRun } from '../../records/replay.ts'
import type { Db, Sql } from '../db/database.ts'
import { typed, type InMs, type Row } from '../db/models.ts'
import { epochMs, toJson } from '../db/rows.ts'
import type { Backfill } from './progress.ts'

export const VERSIONS_AT_ONCE = 1000
const BYTES_AT_ONCE = 1_000_000

type StoredVersion = Pick<
  InMs<Row<'PageVersion'>>,
  'id' | 'url' | 'basis' | 'firstSeenAt' | 'lastSeenAt' | 'goneAt'
> & {
  /** JSON text. Null if it is over the limit of a page's records. */
  records: string | null
  count: number
}

/** What the job that stored a version says of it, unless that job has been deleted. */
interface Origin {
  jobId: string
  snapshotId: string | null
  entryKey: string | null
}

export interface PastVersion extends StoredVersion {
  origin?: Origin
  spec?: JobSpec
  /** The watch that it belongs to. */
  headers: JobSpec['headers']
  headersKey: string
}

async function loadVersions(
  sql: Sql,
  { host, series, after }: Backfill,
  most: number,
): Promise<StoredVersion[]> {
  // Ids are in order of time. OFFSET keeps the planner on the host's index, and off the whole table's.
  const { rows } = await sql.query<StoredVersion>(
    `WITH RECURSIVE next AS MATERIALIZED (
       SELECT ARRAY(SELECT id FROM (SELECT id FROM states WHERE host = $1 AND series = $2 OFFSET 0) own
                    WHERE $3::uuid IS NULL OR id > $3 ORDER BY id LIMIT $4) AS ids
     ), taken (count, bytes) AS (
       SELECT 0, 0 UNION ALL
       SELECT count + 1, bytes + (SELECT length(records::text) FROM states WHERE id = ids[count + 1])
       FROM taken, next WHERE count < cardinality(ids) AND bytes < ${BYTES_AT_ONCE}
     )
     SELECT id, url, basis, CASE WHEN octet_length(records::text) <= ${MOST_RESULT_BYTES} THEN records::text END AS records,
            json_array_length(records) AS count, ${epochMs('gone_at')} AS "goneAt",
            ${epochMs('first_seen_at')} AS "firstSeenAt", ${epochMs('last_seen_at')} AS "lastSeenAt"
     FROM states WHERE id IN (SELECT unnest(ids[:(SELECT max(count) FROM taken)]) FROM next) ORDER BY id`,
    [host, series, after, most],
  )
  return rows
}

/** The next page version, by its id alone, so that one which cannot be loaded can be passed over. */
export async function nextVersionId(
  sql: Sql,
  { host, series, after }: Backfill,
): Promise<string | undefined> {
  const { rows } = await sql.query<Pick<StoredVersion, 'id'>>(
    `SELECT id FROM (SELECT id FROM states WHERE host = $1 AND series = $2 OFFSET 0) own
     WHERE $3::uuid IS NULL OR id > $3 ORDER BY id LIMIT 1`,
    [host, series, after],
  )
  return rows[0]?.id
}

/** A run with any failure counts as incomplete. What it missed is then left to a later run to judge. */
async function loadRuns(sql: Sql, { host, series }: Backfill): Promise<PastRun[]> {
  const { rows } = await sql.query<PastRun>(
    `SELECT j.id AS "jobId", ${epochMs('j.created_at')} AS "startedAt",
            ${epochMs(`coalesce(j.finished_at, 'infinity')`)} AS "finishedAt",
            j.kind = 'crawl' AND j.finished_at IS NOT NULL AND j.status <> 'cancelled'
              AND NOT (h.capped OR h.blocked) AND h.trouble IS NULL AS "isComplete"
     FROM jobs j JOIN job_hosts h ON h.job_id = j.id AND h.host = $1
     WHERE j.series = $2 AND j.deleted_at IS NULL AND h.fetched + h.failed > 0 ORDER BY j.id`,
    [host, series],
  )
  return rows
}

/** A found page is known to come from a start entry only where its job had just one at the host. */
async function loadOrigins(
  sql: Sql,
  host: string,
  versions: StoredVersion[],
  runs: PastRun[],
): Promise<Map<string, Origin>> {
  const guesses = versions.flatMap(({ id, url, firstSeenAt }) =>
    runs
      .filter(({ startedAt, finishedAt }) => startedAt <= firstSeenAt && firstSeenAt <= finishedAt)
      .map(({ jobId }) => ({ id, jobId, urlKey: requestKey({ url }) })),
  )
  const { rows } = await sql.query<Origin & { id: string }>(
    `WITH met AS MATERIALIZED (
       SELECT g.id, p.job_id, p.url_key, p.depth, p.snapshot_id
       FROM json_to_recordset($1) AS g(id uuid, "jobId" uuid, "urlKey" uuid),
       LATERAL (SELECT * FROM pages WHERE job_id = g."jobId" AND url_key = g."urlKey" LIMIT 1) p WHERE p.state_id = g.id
     ), entries AS (
       SELECT job_id, ARRAY(SELECT url_key FROM pages WHERE job_id = m.job_id AND depth = 0 AND host = $2 LIMIT 2) AS keys
       FROM (SELECT DISTINCT job_id FROM met WHERE depth > 0) m
     )
     SELECT DISTINCT ON (id) id, job_id AS "jobId", snapshot_id AS "snapshotId",
            CASE WHEN depth = 0 THEN url_key WHEN cardinality(keys) = 1 THEN keys[1] END AS "entryKey"
     FROM met LEFT JOIN entries USING (job_id) ORDER BY id, job_id`,
    [toJson(guesses), host],
  )
  return new Map(rows.map(({ id, ...origin }) => [id, origin]))
}

/** The next page versions of a series at a host, oldest first, with what is still known of how they were fetched. */
export async function loadHistory(
  db: Db,
  backfill: Backfill,
  most: number,
): Promise<{ versions: PastVersion[]; runs: PastRun[] }> {
  const [stored, runs] = [await loadVersions(db, backfill, most), await loadRuns(db, backfill)]
  const origins = await loadOrigins(db, backfill.host, stored, runs)
  const ids = [
    ...Array.from(origins.values(), ({ jobId }) => jobId),
    ...runs.slice(-1).map(({ jobId }) => jobId),
  ]
  const found = await db.prisma.job.findMany({
    where: { id: { in: ids } },
    select: { id: true, spec: true, scheduleId: true },
  })
  const jobs = new Map(found.map((job) => [job.id, typed('Job', job)]))
  const { rows: schedules } = await db.query<
    Pick<Row<'Schedule'>, 'id' | 'headersKey'> & Pick<JobSpec, 'headers'>
  >(
    `SELECT id, headers_key AS "headersKey", job->'spec'->'headers' AS headers FROM schedules WHERE series = $1`,
    [backfill.series],
  )
  const versions = stored.map((version) => {
    const origin = origins.get(version.id)
    const job = jobs.get(origin?.jobId ?? '')
    // A version whose job is gone is taken for the latest watch's. A schedule stays one watch through its edits.
    const likely = job ?? jobs.get(runs.at(-1)?.jobId ?? '')
    const schedule = likely ? schedules.find(({ id }) => id === likely.scheduleId) : schedules[0]
    const headers = schedule?.headers ?? likely?.spec.headers ?? {}
    return {
      ...version,
      origin,
      spec: job?.spec,
      headers,
      headersKey: schedule?.headersKey ?? headersKey(headers),
    }
  })
  return { versions, runs }
}
