import type { Finding } from '../../jobs/task-commit.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { inKeyOrder, toJson } from '../db/rows.ts'

type Claim = Pick<Finding, 'seriesHost' | 'change' | 'writes' | 'version'>

/**
 * Locks the series' hosts that the findings are about, and gives the findings that are stale: their host has changed
 * since they were worked out, or another of them is about to change it.
 */
export async function claimRevisions<Found extends Claim>(sql: Sql, findings: Found[]): Promise<Set<Found>> {
  if (findings.length === 0) return new Set()
  const first = new Map(findings.toReversed().map((finding) => [finding.seriesHost.id, finding]))
  const rows = Array.from(first.values(), ({ seriesHost, change, writes, version }) => {
    const isChange = Boolean(writes) || version?.records !== undefined || change !== 'unchanged'
    return { next: seriesHost.revision + Number(isChange), ...seriesHost }
  })
  const claimed = await sql.query<Pick<Row<'SeriesHost'>, 'id'>>(
    `INSERT INTO series_hosts AS h (id, series, host, headers, revision)
     SELECT * FROM json_to_recordset($1) AS g(id uuid, series text, host text, headers json, next int)
     ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, headers = excluded.headers
     WHERE h.revision = ($2::jsonb->>h.id::text)::int
     RETURNING id`,
    [
      toJson(inKeyOrder(rows, ({ id }) => id)),
      toJson(Object.fromEntries(rows.map(({ id, revision }) => [id, revision]))),
    ],
  )
  const current = new Set(claimed.rows.map(({ id }) => first.get(id)))
  return new Set(findings.filter((finding) => !current.has(finding)))
}

export type LockedSeriesHost = Pick<Row<'SeriesHost'>, 'id' | 'host' | 'healthy' | 'warnings'>

/** For work that changes records in SQL. Any comparison under way at these hosts becomes stale. */
export async function lockSeriesHosts(sql: Sql, ids: string[]): Promise<LockedSeriesHost[]> {
  const { rows } = await sql.query<LockedSeriesHost>(
    `UPDATE series_hosts SET revision = revision + 1
     WHERE id = ANY(ARRAY(SELECT id FROM series_hosts WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE))
     RETURNING id, host, healthy, warnings`,
    [ids],
  )
  return rows
}

/** The same without waiting. Null if another transaction has one of them. */
export async function tryLockSeriesHosts(sql: Sql, ids: string[]): Promise<LockedSeriesHost[] | null> {
  const { rows } = await sql.query<{ id: string | null }>(
    `SELECT (SELECT id FROM series_hosts WHERE id = h.id FOR NO KEY UPDATE SKIP LOCKED)
     FROM series_hosts h WHERE id = ANY($1)`,
    [ids],
  )
  const free = rows.flatMap(({ id }) => id ?? [])
  return free.length < rows.length ? null : lockSeriesHosts(sql, free)
}
