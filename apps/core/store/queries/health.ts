import { completeTallies, healthWarnings, type FieldHealth, type FieldTallies } from '../../jobs/health.ts'
import type { JobSpec } from '../../jobs/spec.ts'
import type { Sql } from '../db/database.ts'

export async function jobHealth(
  sql: Sql,
  job: { id: string; series: string; spec: JobSpec; health: FieldTallies },
): Promise<FieldHealth> {
  const fields = completeTallies(job.health, job.spec.extract)
  if (!job.spec.extract) return { fields, warnings: [] }
  // A run that fetched nothing says nothing of the fields, and must not hide a redesign from the next.
  const { rows } = await sql.query<{ health: FieldTallies }>(
    `SELECT health FROM jobs
     WHERE series = $1 AND id < $2 AND kind = 'crawl' AND fetched > 0
       AND finished_at IS NOT NULL AND deleted_at IS NULL
     ORDER BY id DESC LIMIT 1`,
    [job.series, job.id],
  )
  return { fields, warnings: healthWarnings(fields, rows[0]?.health ?? {}) }
}
